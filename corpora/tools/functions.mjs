// An x86-64 binary's functions and loops as MAQAO would list them, read with binutils.
import { execFileSync } from 'node:child_process';
import { basename } from 'node:path';

/**
 * @typedef {{address: number, operation: string, target: number, writesMemory: boolean,
 *   path: string, line: number}} Instruction
 */
/** @typedef {{instructions: Instruction[], next: Block[], previous: Block[]}} Block */
/**
 * @typedef {{range: string, scattered: boolean, size: number, instructions: Instruction[],
 *   exits: Instruction[], children: Loop[]}} Loop
 */
/** @typedef {{name: string, address: number, unit: string, loops: Loop[]}} BinaryFunction */

// MAQAO takes lines that are closer than this for one source region.
const REGION_GAP = 6;

/** @type {(program: string, words: string[], input?: string) => string[]} */
function outputLines(program, words, input) {
  return execFileSync(program, words, { input, encoding: 'utf8', maxBuffer: 2 ** 30 }).split('\n');
}

/** @type {(binary: string) => {symbol: string, instructions: Instruction[]}[]} */
function disassemble(binary) {
  /** @type {{symbol: string, instructions: Instruction[], framed: boolean}[]} */
  const functions = [];
  for (const text of outputLines('objdump', ['-d', '-j.text', '--no-show-raw-insn', binary])) {
    const label = /^[0-9a-f]+ <(.*)>:$/.exec(text);
    const code = /^ *([0-9a-f]+):\t(?:notrack |bnd |repz )?(\S+) *(?:([0-9a-f]+) <)?/.exec(text);
    if (label) functions.push({ symbol: label[1], instructions: [], framed: false });
    else if (code) {
      const [address, target] = [code[1], code[3]].map((digits) => parseInt(digits, 16));
      const current = functions[functions.length - 1];
      if (/mov +%rsp,%rbp/.test(text)) current.framed = true;
      // The last operand is the one that is written. Spills to the stack do not count.
      const base = code[2].includes('mov') && /\((%\w+)?[^(]*\)$/.exec(text);
      const writesMemory = !!base && base[1] !== '%rsp' && !(base[1] === '%rbp' && current.framed);
      const instruction = { address, operation: code[2], target, writesMemory, path: '', line: 0 };
      current.instructions.push(instruction);
    }
  }
  const instructions = functions.flatMap((each) => each.instructions);
  const addresses = instructions.map((each) => each.address.toString(16)).join('\n');
  outputLines('llvm-addr2line', ['-e', binary], addresses).forEach((place, index) => {
    const found = /^(.*):(\d+)/.exec(place);
    if (found) Object.assign(instructions[index], { path: found[1], line: Number(found[2]) });
  });
  return functions;
}

/** @type {(block: Block) => Instruction} */
const lastInstruction = ({ instructions }) => instructions[instructions.length - 1];

/** @type {(instructions: Instruction[]) => Block[]} */
function basicBlocks(instructions) {
  /** @type {(instruction: Instruction) => boolean} */
  const jumps = (instruction) => instruction.operation.startsWith('j');
  const targets = new Set(instructions.filter(jumps).map((each) => each.target));
  /** @type {Block[]} */
  const blocks = [];
  instructions.forEach((instruction, index) => {
    const before = instructions[index - 1];
    if (!before || jumps(before) || before.operation === 'ret' || targets.has(instruction.address))
      blocks.push({ instructions: [], next: [], previous: [] });
    blocks[blocks.length - 1].instructions.push(instruction);
  });
  const byAddress = new Map(blocks.map((block) => [block.instructions[0].address, block]));
  blocks.forEach((block, index) => {
    const last = lastInstruction(block);
    const fallsThrough = !['jmp', 'ret', 'ud2'].includes(last.operation);
    const next = [fallsThrough && blocks[index + 1], jumps(last) && byAddress.get(last.target)];
    block.next = next.filter((each) => !!each);
    for (const successor of block.next) successor.previous.push(block);
  });
  return blocks;
}

/**
 * The blocks that `starts` reach without passing `barrier`.
 * @type {(starts: Block[], way: 'next' | 'previous', barrier?: Block) => Set<Block>}
 */
function reachable(starts, way, barrier) {
  const seen = new Set(starts.filter((block) => block !== barrier));
  for (const block of seen) for (const other of block[way]) if (other !== barrier) seen.add(other);
  return seen;
}

/**
 * A loop's file is that of its back edge, and its range the lowest to highest line in that file.
 * @type {(body: Block[], latch: Block) => Loop}
 */
function describeLoop(body, latch) {
  const located = body.flatMap((block) => block.instructions).filter((each) => each.line > 0);
  const path = (latch.instructions.findLast((each) => each.line > 0) ?? located[0])?.path;
  const lines = located.filter((each) => each.path === path).map((each) => each.line);
  lines.sort((a, b) => a - b);
  const gapped = lines.some((line, index) => line - lines[index - 1] >= REGION_GAP);
  return {
    range: path ? `${basename(path)}:${lines[0]}-${lines.at(-1)}` : '',
    scattered: gapped || lines.length < located.length,
    size: located.length,
    instructions: located,
    exits: body
      .filter((block) => block.next.some((next) => !body.includes(next)))
      .map(lastInstruction),
    children: [],
  };
}

/**
 * Natural loops: a header, and the blocks that lead back to it and cannot be reached without it.
 * @type {(blocks: Block[]) => Loop[]}
 */
function outermostLoops(blocks) {
  const live = reachable([blocks[0]], 'next');
  const found = [...live].flatMap((header) => {
    const bypassing = reachable([blocks[0]], 'next', header);
    const latches = header.previous.filter((block) => live.has(block) && !bypassing.has(block));
    if (latches.length === 0) return [];
    const body = [header, ...reachable(latches, 'previous', header)].filter((b) => live.has(b));
    return [{ header, body, loop: describeLoop(body, latches[0]) }];
  });
  found.sort((a, b) => a.body.length - b.body.length);
  /** @type {Loop[]} */
  const outermost = [];
  for (const inner of found) {
    const outer = found.find((each) => each !== inner && each.body.includes(inner.header));
    (outer?.loop.children ?? outermost).push(inner.loop);
  }
  return outermost;
}

/**
 * The source file that each local symbol was compiled from, by address.
 * @type {(binary: string) => Map<number, string>}
 */
function unitsOfLocalSymbols(binary) {
  const units = new Map();
  let unit = '';
  for (const text of outputLines('readelf', ['--syms', '--wide', binary])) {
    const [, value, , type, binding, , , name] = text.trim().split(/ +/);
    if (type === 'FILE') unit = name ?? '';
    else if (type === 'FUNC' && binding === 'LOCAL') units.set(parseInt(value, 16), unit);
  }
  return units;
}

/** @type {(binary: string) => BinaryFunction[]} */
export function readFunctions(binary) {
  const functions = disassemble(binary);
  const units = unitsOfLocalSymbols(binary);
  const names = outputLines('c++filt', [], functions.map((each) => each.symbol).join('\n'));
  return functions.map(({ instructions }, index) => ({
    name: names[index],
    address: instructions[0].address,
    unit: units.get(instructions[0].address) ?? '',
    loops: outermostLoops(basicBlocks(instructions)),
  }));
}
