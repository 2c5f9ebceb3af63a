// Finding a construct again in an edited text.
#include "lsp/documents/document.h"
#include "support.h"

#include <string.h>

#define HEAD "void f(int n)\n{\n"
#define FOR "    for (int i = 0; i < n; i++) {\n"
#define FIRST FOR "        a[i] = b[i];\n        e[i] = 1;\n    }\n"
#define SECOND FOR "        c[i] += d[i];\n    }\n"
#define TAIL "}\n"

static Document *document;

static Bytes bytes_of(const char *text)
{
    return (Bytes){text, strlen(text)};
}

static void release_document(void *resource)
{
    document_destroy(resource);
}

static void profile(const char *text)
{
    document = document_create("a.c", "file:///a.c");
    arena_defer(arena, release_document, document);
    document_set_text(document, bytes_of(text));
    document_set_profiled(document, bytes_of(text));
}

static void edit(size_t line, size_t column, size_t end_line, size_t end_column, const char *text)
{
    Extent replaced = {buffer_offset(&document->text, (Cursor){line, column}, UNIT_BYTES),
                       buffer_offset(&document->text, (Cursor){end_line, end_column}, UNIT_BYTES)};
    document_edit(document, replaced, bytes_of(text));
}

static Extent profiled_extent(const char *text)
{
    const char *all = document->profiled.text.bytes, *at = strstr(all, text);
    REQUIRE(at);
    return (Extent){(size_t)(at - all), (size_t)(at - all) + strlen(text)};
}

// "LINE STATE TEXT" of a part of the construct, or "gone".
static const char *follow(const char *construct, Extent part)
{
    const LineMap *line_map = document_line_map(document);
    Followed followed = follow_construct(line_map, profiled_extent(construct));
    if (followed.state == FOLLOW_GONE)
        return "gone";
    Extent now = follow_part(line_map, &followed, part);
    return arena_printf(arena, "%zu %s %.*s", buffer_line_at(&document->text, now.start),
                        followed.state == FOLLOW_INTACT ? "intact" : "edited",
                        (int)(now.end - now.start), document->text.text.bytes + now.start);
}

// The header is taken to end at the first closing parenthesis.
static const char *header(const char *construct)
{
    Extent part = profiled_extent(construct);
    part.end = part.start + strcspn(construct, ")") + 1;
    return follow(construct, part);
}

static void become(const char *text)
{
    document_set_text(document, bytes_of(text));
}

#define assert_at(construct, line_and_state) \
    assert_string_equal(header(construct), line_and_state " for (int i = 0; i < n; i++)")

TEST(loops_move_with_lines_above)
{
    profile(HEAD FIRST SECOND TAIL);
    assert_at(FIRST, "2 intact");
    become("// new\n\n" HEAD FIRST "    g();\n" SECOND TAIL);
    assert_at(FIRST, "4 intact");
    assert_at(SECOND, "9 intact");
}

TEST(a_header_stays_with_its_body_among_equal_headers)
{
    profile(HEAD FIRST SECOND TAIL);
    become(HEAD FOR "        z[i] = 0;\n    }\n" FIRST SECOND TAIL);
    assert_at(FIRST, "5 intact");
    become(HEAD SECOND TAIL);
    assert_string_equal(header(FIRST), "gone");
    assert_at(SECOND, "2 intact");
    become(HEAD FIRST TAIL);
    assert_at(FIRST, "2 intact");
    assert_string_equal(header(SECOND), "gone");
}

TEST(swapped_loops_are_followed)
{
    profile(HEAD FIRST SECOND TAIL);
    become(HEAD SECOND FIRST TAIL);
    assert_at(FIRST, "5 intact");
    assert_at(SECOND, "2 intact");
}

TEST(a_loop_is_followed_through_cut_paste_and_edit)
{
    profile(HEAD FIRST SECOND TAIL);
    edit(2, 0, 6, 0, "");
    assert_string_equal(header(FIRST), "gone");
    edit(5, 0, 5, 0, FIRST);
    assert_at(FIRST, "5 intact");
    edit(7, 15, 7, 16, "2");
    assert_at(FIRST, "5 edited");
    assert_at(SECOND, "2 intact");
}

TEST(a_loop_is_followed_into_another_function)
{
    profile(HEAD FIRST SECOND TAIL "void g(int n)\n{\n" TAIL);
    edit(2, 0, 6, 0, "");
    edit(8, 0, 8, 0, FIRST);
    assert_at(FIRST, "8 intact");
}

TEST(a_pasted_copy_does_not_take_the_mark)
{
    profile(HEAD FIRST TAIL);
    edit(2, 0, 2, 0, FIRST);
    assert_at(FIRST, "6 intact");
    edit(6, 24, 6, 25, "m");
    assert_string_equal(header(FIRST), "6 edited for (int i = 0; i < m; i++)");

    profile(HEAD FIRST TAIL);
    edit(6, 0, 6, 0, FIRST);
    assert_at(FIRST, "2 intact");
}

TEST(an_edit_marks_only_its_loop_until_it_is_undone)
{
    profile(HEAD FIRST SECOND TAIL);
    edit(3, 15, 3, 15, "2 * ");
    assert_at(FIRST, "2 edited");
    assert_at(SECOND, "6 intact");
    edit(3, 15, 3, 19, "");
    assert_at(FIRST, "2 intact");
}

TEST(an_edited_header_keeps_its_mark)
{
    profile(HEAD FIRST SECOND TAIL);
    become(HEAD "    for (long k = 0; k < n; k++) {\n        a[k] = b[k];\n    }\n" SECOND TAIL);
    assert_string_equal(header(FIRST), "2 edited for (long k = 0; k < n; k++)");
    become(HEAD FIRST SECOND TAIL);
    edit(2, 4, 2, 34, "EACH(x)");
    assert_string_equal(header(FIRST), "2 edited EACH(x)");
    edit(2, 0, 3, 0, "");
    assert_string_equal(header(FIRST), "gone");
}

TEST(a_deleted_loop_does_not_land_on_its_edited_neighbour)
{
    static const char inner[] = "for (int j = 0; j < m; j++)\nsum++;";
    profile("x();\nfor (int i = 0; i < n; i++)\nfor (int j = 0; j < m; j++)\nsum++;\n");
    become("x();\nfor (int i = 1; i < n; i++)\nsum++;\n");
    assert_string_equal(header(inner), "gone");
}

TEST(layout_and_encoding_are_no_edits)
{
    profile(HEAD "/* \xE9 */" FIRST TAIL);
    become("void f(int n) {\r\n/* é */\r\n\tfor(int i=0;i<n;i++)\r\n\t{\r\n\r\n"
           "\t\ta[i]=b[i]; e[i]=1;\r\t}\r\n}");
    assert_string_equal(header(FIRST), "2 intact for(int i=0;i<n;i++)");
    assert_string_equal(follow(FIRST, profiled_extent("e[i]")), "5 intact e[i]");
}

TEST(a_name_keeps_its_accents)
{
    profile("void\nété(int n)\n{\n}\n");
    assert_string_equal(follow("été(int n)\n{\n}", profiled_extent("été")), "1 intact été");
    profile("void\nétape(int n)\n{\n}\n");
    assert_string_equal(follow("étape(int n)\n{\n}", profiled_extent("étape")), "1 intact étape");
}

TEST(an_expression_is_followed_or_falls_back_on_the_header)
{
    profile(HEAD FIRST TAIL);
    Extent operand = profiled_extent("b[i]");
    become(HEAD FOR "        t = 0;\n        a[i] = 2 * b[i];\n        e[i] = 1;\n    }\n" TAIL);
    assert_string_equal(follow(FIRST, operand), "4 edited b[i]");
    become(HEAD FOR "        e[i] = 1;\n    }\n" TAIL);
    assert_string_equal(follow(FIRST, operand), "2 edited for (int i = 0; i < n; i++) {");
}

static size_t draw(uint64_t *seed, size_t bound)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(*seed >> 33) % bound;
}

static void edit_at_random(uint64_t *seed, size_t from, size_t to)
{
    static const char *const pieces[] = {"", "\n", "\r", "\r\n", "x", "é", "}\n", FOR, (SECOND)};
    size_t start = from + draw(seed, to - from + 1), end = start + draw(seed, 12);
    document_edit(document, (Extent){start, end < to ? end : to},
                  bytes_of(pieces[draw(seed, COUNT_OF(pieces))]));
}

TEST(no_edit_around_a_loop_moves_its_mark)
{
    for (uint64_t round = 0; round < 100; round++) {
        uint64_t seed = round;
        profile(HEAD SECOND "\n" FIRST SECOND TAIL);
        for (int step = 0; step < 20; step++) {
            size_t start =
                (size_t)(strstr(document->text.text.bytes, "\n" FIRST) - document->text.text.bytes);
            if (draw(&seed, 2))
                edit_at_random(&seed, 0, start);
            else
                edit_at_random(&seed, start + sizeof FIRST, document->text.text.length);
            start = (size_t)(strstr(document->text.text.bytes, FIRST) - document->text.text.bytes);
            assert_string_equal(header(FIRST),
                                arena_printf(arena, "%zu intact for (int i = 0; i < n; i++)",
                                             buffer_line_at(&document->text, start)));
        }
    }
}

TEST(any_edits_leave_a_mark_on_one_line_or_none)
{
    for (uint64_t round = 0; round < 30; round++) {
        uint64_t seed = round;
        profile(HEAD FIRST SECOND TAIL);
        for (int step = 0; step < 30; step++) {
            edit_at_random(&seed, 0, document->text.text.length);
            assert_null(strpbrk(header(FIRST), "\r\n"));
            assert_null(strpbrk(follow(FIRST, profiled_extent("b[i]")), "\r\n"));
        }
        become(HEAD FIRST SECOND TAIL);
        assert_at(FIRST, "2 intact");
    }
}

RUN_TESTS(CASE(loops_move_with_lines_above), CASE(a_header_stays_with_its_body_among_equal_headers),
          CASE(swapped_loops_are_followed), CASE(a_loop_is_followed_through_cut_paste_and_edit),
          CASE(a_loop_is_followed_into_another_function),
          CASE(a_pasted_copy_does_not_take_the_mark),
          CASE(an_edit_marks_only_its_loop_until_it_is_undone),
          CASE(an_edited_header_keeps_its_mark),
          CASE(a_deleted_loop_does_not_land_on_its_edited_neighbour),
          CASE(layout_and_encoding_are_no_edits), CASE(a_name_keeps_its_accents),
          CASE(an_expression_is_followed_or_falls_back_on_the_header),
          CASE(no_edit_around_a_loop_moves_its_mark),
          CASE(any_edits_leave_a_mark_on_one_line_or_none))
