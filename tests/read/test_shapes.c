// A random profile reads back the same from every shape, however it was saved.
#include "reports.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { SEEDS = 150, MOST_RUNS = 3, MOST_ROWS = 40 };
enum { COVERAGE, MAX, WALL, THREADS, DEVIATION, METRICS };

typedef struct {
    const char *name, *file, *options;
    int depth; // 0 for a function
    unsigned first_line;
    double figures[MOST_RUNS][METRICS];
} Truth;

typedef enum { TABS, MARKDOWN, SHIFTED_MARKDOWN, COMMAS, SEMICOLONS, HTML, LPROF, SHAPES } Shape;
typedef enum { NAME, MODULE, OPTIONS, FIGURE } Content;

typedef struct {
    Content content;
    int metric, run;
} Column;

static Truth truths[MOST_ROWS];
static int row_count, run_count;
static unsigned short random_state[3];

static int below(int limit)
{
    return (int)(nrand48(random_state) % limit);
}

static void invent_row(Truth *truth, int index)
{
    static const char *const names[] = {"solve._omp_fn.", "std::map<int, T*>::at(T const&) #",
                                        "operator|(A, A) #", "say \"é\" #", ".omp_outlined.."};
    static const char *const files[] = {"a.c", "b c,d.f90", "string_view", NULL};
    *truth = (Truth){.depth = index ? below(truth[-1].depth + 2) : 0, .first_line = 1 + below(900)};
    if (truth->depth) {
        truth->file = files[below(COUNT_OF(files))];
        const char *place = !truth->file ? ""
                                         : arena_printf(arena, "%s:%u-%u", truth->file,
                                                        truth->first_line, truth->first_line + 3);
        truth->name = arena_printf(arena, "Loop %d - %s - app", index, place);
    } else {
        truth->name = arena_printf(arena, "%s%d", names[below(COUNT_OF(names))], index);
        truth->options = below(2) ? "gcc -O2 -Wl,-z -DA=\"b;c\"" : NULL;
    }
    for (int run = 0; run < run_count; run++) {
        double *figures = truth->figures[run];
        for (int metric = 0; metric < METRICS; metric++)
            figures[metric] = below(500000) / 100.0;
        figures[COVERAGE] = truth->depth ? below(200) / 100.0 : 80 + below(2000) / 100.0;
        figures[THREADS] = 1 + below(2000);
    }
}

static bool is_branch(int row)
{
    return row + 1 < row_count && truths[row + 1].depth > truths[row].depth;
}

static int parent_of(int row)
{
    int parent = row;
    while (truths[parent].depth >= truths[row].depth)
        parent--;
    return parent;
}

static const char *header_text(Column column, bool shouted)
{
    static const char *const words[] = {"Name", "Module", "Compilation Options"};
    static const char *const metrics[][2] = {{"Coverage", " (%)"},
                                             {"Max Time Over Threads", " (s)"},
                                             {"Time w.r.t. Wall Time", " (s)"},
                                             {"Nb Threads", ""},
                                             {"Deviation (walltime)", ""}};
    char *text = column.content != FIGURE
                     ? arena_strdup(arena, words[column.content])
                     : arena_printf(arena, "%s 1x%d%s", metrics[column.metric][0], column.run,
                                    metrics[column.metric][1]);
    for (char *letter = text; shouted && *letter; letter++)
        *letter = (char)toupper((unsigned char)*letter);
    return text;
}

static const char *cell_text(int row, Column column, Shape shape)
{
    const Truth *truth = &truths[row];
    if (column.content == NAME)
        return arena_printf(arena, is_branch(row) ? "►%s+" : "○%s", truth->name);
    if (column.content == MODULE)
        return truth->depth ? "" : "app";
    if (column.content == OPTIONS)
        return truth->options ? truth->options : "";
    char *number = arena_printf(arena, column.metric == THREADS ? "%.0f" : "%.2f",
                                truth->figures[column.run][column.metric]);
    char *point = strchr(number, '.');
    if (point && shape == SEMICOLONS)
        *point = ',';
    return number;
}

static void add_cell(Text *text, const char *cell, Shape shape, bool first)
{
    bool markdown = shape == MARKDOWN || shape == SHIFTED_MARKDOWN;
    if (shape == SHIFTED_MARKDOWN && !*cell)
        return;
    bool quoted = (shape == COMMAS || shape == SEMICOLONS) && (strpbrk(cell, ",;\"") || !below(4));
    const char *separators[SHAPES] = {"\t", "| ", "| ", ",", ";", "<td>"};
    text_add(text, first && !markdown && shape != HTML ? "" : separators[shape]);
    text_add(text, quoted ? "\"" : "");
    for (; *cell; cell++) {
        if (shape == HTML && strchr("<&", *cell))
            text_addf(text, "&#%d;", *cell);
        else if (*cell == ' ' && !below(8))
            text_add(text, "\u00A0");
        else
            text_addf(text, "%s%c",
                      quoted && *cell == '"'     ? "\""
                      : markdown && *cell == '|' ? "\\"
                                                 : "",
                      *cell);
    }
    text_add(text, quoted ? "\"" : markdown ? " " : "");
}

static const char *tree_id(int row)
{
    return arena_printf(arena, "%s_%d", truths[row].depth ? tree_id(parent_of(row)) : "_tr_7", row);
}

static int choose_columns(Column *columns)
{
    int count = 0;
    for (Content content = NAME; content < FIGURE; content++)
        columns[count++] = (Column){content};
    for (int metric = 0; metric < METRICS; metric++)
        for (int run = 0; run < run_count; run++)
            columns[count++] = (Column){FIGURE, metric, run};
    for (int i = below(2) ? count - 1 : 0; i > 0; i--) {
        Column *other = &columns[below(i + 1)], kept = columns[i];
        columns[i] = *other;
        *other = kept;
    }
    return count;
}

static const char *write_table(Shape shape)
{
    Column columns[FIGURE + METRICS * MOST_RUNS];
    int count = choose_columns(columns);
    const char *line_end = (const char *[]){"\n", "\r\n", "\r", "\n\n"}[below(4)];
    Text text = {.arena = arena};
    text_add(&text, below(2) ? "\uFEFF" : "");
    text_addf(&text, "%s%s",
              shape == HTML ? "<html><table>"
              : below(2)    ? "My name, my title"
                            : "",
              line_end);
    bool shouted = below(2);
    for (int row = -1; row < row_count; row++) {
        if (shape == HTML)
            text_addf(&text, "<tr id=\"%s\">", row < 0 ? "" : tree_id(row));
        for (int i = 0; i < count; i++)
            add_cell(&text,
                     row < 0 ? header_text(columns[i], shouted) : cell_text(row, columns[i], shape),
                     shape, i == 0);
        text_addf(&text, "%s%s", shape == MARKDOWN || shape == SHIFTED_MARKDOWN ? "|" : "",
                  line_end);
    }
    text_add(&text, shape == HTML ? "</table></html>" : "");
    write_file("report", text.bytes);
    return "report";
}

// Returns the row after the last one inside `row`.
static int add_loop_tree(Text *text, int row)
{
    int next = row + 1;
    while (next < row_count && truths[next].depth > truths[row].depth) {
        text_addf(text, "_%d = {\n", next);
        next = add_loop_tree(text, next);
        text_add(text, "},\n");
    }
    return next;
}

static void write_lprof_run(const char *folder, int run)
{
    static const char figures[] = "time_p;time_s_max;time_s;nb_threads;time_deviation;\n";
    Text functions = {.arena = arena}, loops = {.arena = arena};
    text_addf(&functions, "function_id;module;function_name;%s", figures);
    text_addf(&loops, "loop_id;source_info;function_id;module;function_name;%s", figures);
    for (int row = 0, function = 0; row < row_count; row++) {
        const Truth *truth = &truths[row];
        Text *text = truth->depth ? &loops : &functions;
        function = truth->depth ? function : row;
        if (truth->file)
            text_addf(text, "%d;%s:%u-%u;", row, truth->file, truth->first_line,
                      truth->first_line + 3);
        else if (truth->depth)
            text_addf(text, "%d;;", row);
        text_addf(text, "%d;app;%s;", function, truths[function].name);
        for (int metric = 0; metric < METRICS; metric++)
            text_addf(text, "%.2f;", truth->figures[run][metric]);
        text_add(text, "\n");
    }
    const char *stem = arena_printf(arena, "%s/shared/lprof_npsu_run_%d/lprof", folder, run);
    write_file(arena_printf(arena, "%s_functions.csv", stem), functions.bytes);
    write_file(arena_printf(arena, "%s_loops.csv", stem), loops.bytes);
}

static const char *write_experiment(int seed)
{
    const char *folder = arena_printf(arena, "xp%d", seed);
    for (int run = 0; run < run_count; run++)
        write_lprof_run(folder, run);
    for (int row = 0, next; row < row_count; row = next) {
        Text tree = {.arena = arena};
        next = add_loop_tree(&tree, row);
        write_file(arena_printf(arena, "%s/static_data/hierarchy/fct_app_%d.lua", folder, row),
                   arena_printf(arena, "__fct = { loops = {\n%s} }\n", text_string(&tree)));
    }
    return folder;
}

static const char *difference(const Profile *profile, int index, Shape shape)
{
    const Row *row = profile->rows.items[index];
    const Truth *truth = &truths[index];
    if (!same_string(row->name, truth->name) || !same_string(row->module, "app"))
        return "name or module";
    if (!truth->depth && shape != LPROF && !same_string(row->options, truth->options))
        return "options";
    if (!same_string(row->file, truth->file) || (row->file && row->first_line != truth->first_line))
        return "place";
    const Row *parent = truth->depth > 1 ? profile->rows.items[parent_of(index)] : NULL;
    if (truth->depth && (row->has_children != is_branch(index) ||
                         (row->nesting_known ? row->parent != parent : shape >= HTML)))
        return "nesting";
    for (int run = 0; run < run_count; run++) {
        const Figures *read = &row->figures[run];
        const double values[METRICS] = {read->coverage, read->max_seconds, read->wall_seconds,
                                        read->threads, read->deviation_seconds};
        const double *wanted =
            truth->figures[strtol(strrchr(profile->runs.items[run].name, '\0') - 1, NULL, 10)];
        for (int metric = 0; metric < METRICS; metric++)
            if (!(fabs(values[metric] - wanted[metric]) < 1e-9))
                return "figures";
    }
    return NULL;
}

TEST(every_shape_reads_back_the_same)
{
    for (int seed = 0; seed < SEEDS; seed++) {
        random_state[0] = random_state[1] = random_state[2] = (unsigned short)(seed * 7919);
        run_count = 1 + below(MOST_RUNS);
        row_count = 1 + below(MOST_ROWS);
        for (int row = 0; row < row_count; row++)
            invent_row(&truths[row], row);
        for (Shape shape = TABS; shape < SHAPES; shape++) {
            const Profile *profile =
                READ(shape == LPROF ? write_experiment(seed) : write_table(shape));
            if (*warnings_text() || (int)profile->rows.count != row_count ||
                (int)profile->runs.count != run_count)
                test_fail("seed %d, shape %d: other rows or runs\n%s", seed, shape,
                          warnings_text());
            for (int row = 0; row < row_count; row++)
                if (difference(profile, row, shape))
                    test_fail("seed %d, shape %d: row %d has other %s", seed, shape, row,
                              difference(profile, row, shape));
        }
    }
}

RUN_TESTS(CASE(every_shape_reads_back_the_same))
