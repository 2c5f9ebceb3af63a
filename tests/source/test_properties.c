// What holds for any source: seeded random programs and scraps, batches, and the nesting limit.
#include "outline_rules.h"
#include "sketch.h"

#include <stdlib.h>

enum { SAMPLES = 300 };

// How a language spells the parts of a program. Each part is whole lines.
typedef struct {
    const char *extension, *start, *end, *statement;
    const char *blocks[4][2];
    const char *scraps[24];
} Spelling;

static const Spelling spellings[] = {
    {"cpp",
     "void f() {\n",
     "}\n",
     "g(\"{\"); // }\n",
     {{"for (;;) {\n", "}\n"},
      {"do {\n", "} while (n);\n"},
      {"run([&](int i) {\n", "});\n"},
      {"#pragma omp parallel\n{\n", "}\n"}},
     {"{",
      "}",
      "(",
      ")",
      ";",
      "<",
      "\"",
      "/*",
      "for (;;)",
      "else ",
      "top:",
      "goto top;",
      "[]",
      "struct s ",
      "int f()",
      "\n#if A\n",
      "\n#else\n",
      "\n#endif\n",
      "\n#pragma omp for\n",
      "\n#define M(x) while (x) x {\n",
      "M(",
      "\\\n",
      "operator",
      "template"}},
    {"F90",
     "subroutine f\n",
     "end\n",
     "call g('do') ! end do\n",
     {{"do i = 1, n\n", "end do\n"},
      {"do while (n > 0)\n", "enddo\n"},
      {"forall (i = 1:n)\n", "end forall\n"},
      {"!$omp parallel\n", "!$omp end parallel\n"}},
     {"do\n",
      "end do\n",
      "do 1 i = 1, 2\n",
      "1 continue\n",
      "goto 1\n",
      "a(:) = 0",
      ";",
      "&\n",
      "'",
      "(",
      "\n#if A\n",
      "\n#else\n",
      "\n#endif\n",
      "!$omp do\n",
      "!$omp end do\n",
      "!$omp task\n",
      "end\n",
      "contains\n",
      "subroutine f\n",
      "module m\n",
      "interface\n",
      "block\n",
      "end block\n",
      "where (a)\n"}},
};

typedef struct {
    unsigned short random[3];
    const Spelling *spelling;
    Text text;
    unsigned lines;
    ARRAY(unsigned) spans; // each construct's first line, last line and depth
} Writer;

static size_t pick(Writer *writer, size_t count)
{
    return (size_t)nrand48(writer->random) % count;
}

static void add_lines(Writer *writer, const char *lines)
{
    text_add(&writer->text, lines);
    for (; *lines; lines++)
        writer->lines += *lines == '\n';
}

static void write_construct(Writer *writer, const char *start, const char *end, unsigned depth)
{
    size_t span = writer->spans.count;
    ARRAY_PUSH(arena, &writer->spans, writer->lines + 1);
    ARRAY_PUSH(arena, &writer->spans, 0);
    ARRAY_PUSH(arena, &writer->spans, depth);
    add_lines(writer, start);
    for (size_t parts = depth < 4 ? pick(writer, 4) : 0; parts; parts--) {
        const char *const *block = writer->spelling->blocks[pick(writer, 4)];
        bool conditional = pick(writer, 4) == 0;
        add_lines(writer, conditional ? "#ifdef A\n" : "");
        add_lines(writer, writer->spelling->statement);
        add_lines(writer, conditional ? "#else\n" : "");
        write_construct(writer, block[0], block[1], depth + 1);
        add_lines(writer, conditional ? "#endif\n" : "");
    }
    add_lines(writer, end);
    writer->spans.items[span + 1] = writer->lines;
}

static void write_program(Writer *writer)
{
    write_construct(writer, writer->spelling->start, writer->spelling->end, 0);
}

static void write_scraps(Writer *writer)
{
    for (size_t count = pick(writer, 120); count; count--)
        text_add(&writer->text,
                 writer->spelling->scraps[pick(writer, COUNT_OF(spellings->scraps))]);
}

// The tree's files are the writers' texts, by seed.
static Tree *outline_samples(void (*write)(Writer *), Writer *writers)
{
    Tree *tree = tree_create(context, &(TreeOptions){0});
    for (size_t seed = 0; seed < SAMPLES; seed++) {
        Writer *writer = &writers[seed];
        *writer =
            (Writer){{1, 2, (unsigned short)seed}, &spellings[seed % COUNT_OF(spellings)], {arena}};
        write(writer);
        add_file_in_memory(context, tree,
                           arena_printf(arena, "%zu.%s", seed, writer->spelling->extension),
                           text_string(&writer->text), writer->text.length);
    }
    outline_files(context, tree, tree_files(tree));
    ARRAY_EACH (file, tree_files(tree)) {
        const char *fault = outline_fault(arena, *file);
        if (fault)
            test_fail("%s, %s:\n%s", (*file)->path, fault, (*file)->content.bytes);
    }
    return tree;
}

TEST(a_random_program_is_outlined_as_it_was_written)
{
    Writer *writers = ARENA_NEW_ARRAY(arena, Writer, SAMPLES);
    const SourceFiles *files = tree_files(outline_samples(write_program, writers));
    for (size_t seed = 0; seed < SAMPLES; seed++) {
        const unsigned *span = writers[seed].spans.items;
        assert_int_equal(files->items[seed]->outline->constructs.count,
                         writers[seed].spans.count / 3);
        ARRAY_EACH (construct, &files->items[seed]->outline->constructs) {
            unsigned depth = 0;
            for (const Construct *above = (*construct)->parent; above; above = above->parent)
                depth++;
            assert_int_equal((*construct)->range.start.line, *span++);
            assert_int_equal((*construct)->range.end.line, *span++);
            assert_int_equal(depth, *span++);
        }
    }
}

// Files share a buffer, so an open comment or string in one must not reach the next.
TEST(ranges_nest_in_random_scraps_however_they_are_batched)
{
    Writer *writers = ARENA_NEW_ARRAY(arena, Writer, SAMPLES);
    context->jobs = 1;
    const SourceFiles *together = tree_files(outline_samples(write_scraps, writers));
    context->jobs = 7;
    const SourceFiles *apart = tree_files(outline_samples(write_scraps, writers));
    for (size_t seed = 0; seed < SAMPLES; seed++) {
        assert_string_equal(sketch(together->items[seed]), sketch(apart->items[seed]));
        assert_int_equal(together->items[seed]->outline->tokens.count,
                         apart->items[seed]->outline->tokens.count);
    }
}

static const SourceFile *outline_nest(const Spelling *spelling, const char *const *block, int depth)
{
    Text text = {.arena = arena};
    text_add(&text, spelling->start);
    for (int i = 0; i < 2 * depth; i++)
        text_add(&text, block[i >= depth]);
    text_addf(&text, "%s%s%s", spelling->end, spelling->start, spelling->end);
    context->warnings.count = 0;
    return outlined_text(arena_printf(arena, "a.%s", spelling->extension), text_string(&text));
}

TEST(nesting_past_the_limit_is_a_warning)
{
    for (const Spelling *spelling = spellings; spelling < spellings + COUNT_OF(spellings);
         spelling++) {
        assert_int_equal(
            outline_nest(spelling, spelling->blocks[0], 1000)->outline->constructs.count, 1002);
        assert_string_equal(warnings_text(), "");
        const char *const *blocks[] = {spelling->blocks[0], spelling->blocks[2],
                                       WORDS("#if A\n", "#endif\n")};
        for (size_t i = 0; i < COUNT_OF(blocks); i++) {
            const SourceFile *file = outline_nest(spelling, blocks[i], 20000);
            assert_int_equal(context->warnings.count, 1);
            assert_contains(warnings_text(), "nested deeper than the limit of 1000 levels");
            assert_contains(sketch(file), "\n40003-40004 f\n");
        }
    }
}

RUN_TESTS(CASE(a_random_program_is_outlined_as_it_was_written),
          CASE(ranges_nest_in_random_scraps_however_they_are_batched),
          CASE(nesting_past_the_limit_is_a_warning))
