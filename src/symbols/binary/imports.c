// Names the library function that an x86-64 call goes to. The call leads to a stub, which jumps
// through a slot that the loader fills, and the slot's relocation has the name:
//
//     call 0x1030        0x1030: jmp *0x4018        0x4018: R_X86_64_JUMP_SLOT exp
#include "image_parts.h"

#include <string.h>

static void read_imports(Image *image)
{
    Elf *elf = image->code.elf;
    GElf_Shdr header, symbols;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_RELA)
            continue;
        Elf_Scn *table = elf_getscn(elf, header.sh_link);
        if (!table || !gelf_getshdr(table, &symbols))
            continue;
        GElf_Rela entry;
        GElf_Sym symbol;
        for (int i = 0; gelf_getrela(elf_getdata(section, NULL), i, &entry); i++)
            if (GELF_R_SYM(entry.r_info) &&
                gelf_getsym(elf_getdata(table, NULL), (int)GELF_R_SYM(entry.r_info), &symbol))
                *table_slot(image->arena, &image->imports, &entry.r_offset, sizeof entry.r_offset) =
                    elf_strptr(elf, symbols.sh_link, symbol.st_name);
    }
}

// Where the 32-bit distance after those first bytes leads. 0 unless the code starts with them.
static uint64_t target_after(const Image *image, uint64_t address, const char *start)
{
    int32_t distance;
    size_t length = strlen(start);
    Bytes code = image_bytes(image, address, length + sizeof distance);
    if (code.length < length + sizeof distance || memcmp(code.bytes, start, length) != 0)
        return 0;
    memcpy(&distance, code.bytes + length, sizeof distance);
    return address + code.length + (uint64_t)distance;
}

static uint64_t slot_used_at(const Image *image, uint64_t address)
{
    // `call *slot` and `jmp *slot`, then the jump after `endbr64`, without and with `bnd`.
    static const char *const starts[] = {"\xFF\x15", "\xFF\x25", "\xF3\x0F\x1E\xFA\xFF\x25",
                                         "\xF3\x0F\x1E\xFA\xF2\xFF\x25"};
    uint64_t slot = 0;
    for (size_t i = 0; i < COUNT_OF(starts) && !slot; i++)
        slot = target_after(image, address, starts[i]);
    return slot;
}

const char *image_import_called(Image *image, uint64_t offset)
{
    static const char call[] = "\xE8", jump[] = "\xE9";
    uint64_t address = image_address(image, offset), stub = target_after(image, address, call);
    stub = stub ? stub : target_after(image, address, jump);
    uint64_t slot = slot_used_at(image, stub ? stub : address);
    if (!slot)
        return NULL;
    if (!image->has_read_imports)
        read_imports(image);
    image->has_read_imports = true;
    return table_find(&image->imports, &slot, sizeof slot);
}
