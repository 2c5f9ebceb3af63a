// Outlines a batch of files. It loads them, groups them into tasks of one language and about equal
// size, and runs the tasks on several threads. A task hands each file to its language's scanner.
#include "c/c.h"
#include "fortran/fortran.h"
#include "tree/index.h"

// A libclang translation unit costs as much as lexing some 50 kB, so files share one.
enum { LEAST_TASK_BYTES = 32 << 10, MOST_TASK_BYTES = 4 << 20 };

typedef struct {
    SourceFiles files; // of one language
    size_t bytes;
    Problem *problems; // for each file; `cause` is NULL without one
} Task;

typedef struct {
    const Tree *tree;
    ARRAY(Task) tasks;
} Batch;

// Outlines one task's files. Problems are stored in the task, since threads may not touch the
// context.
static void run_task(Arena *arena, size_t index, void *data)
{
    const Batch *batch = data;
    const Task *task = &batch->tasks.items[index];
    bool fortran = source_is_fortran(task->files.items[0]);
    Lexer *lexer = fortran ? NULL : lexer_open(&task->files);
    for (size_t i = 0; i < task->files.count; i++) {
        Builder builder = builder_create(arena, task->files.items[i]);
        if (fortran) {
            fortran_outline(&builder);
        } else if (lexer) {
            lexer_read(lexer, i, &builder);
            c_outline(&builder, batch->tree);
        }
        builder_finish(&builder);
        Problem *problem = &task->problems[i];
        problem->line = builder.too_deep_line;
        if (problem->line)
            problem->cause = arena_printf(
                arena, "nested deeper than the limit of %d levels; what lies deeper is left out",
                MOST_NESTING);
        else if (!fortran && !lexer)
            problem->cause = "left out: libclang could not start";
    }
    lexer_close(lexer);
}

typedef enum { FAMILY_C, FAMILY_CXX, FAMILY_FORTRAN, FAMILY_COUNT } Family;

static Family family_of(const SourceFile *file)
{
    if (source_is_fortran(file))
        return FAMILY_FORTRAN;
    return lexer_takes_as_c(file) ? FAMILY_C : FAMILY_CXX;
}

static int compare_sizes(const void *a, const void *b)
{
    const SourceFile *x = *(SourceFile *const *)a, *y = *(SourceFile *const *)b;
    return COMPARE(y->content.length, x->content.length);
}

// Deals the files out to tasks of about `share` bytes: largest first, each to the lightest task.
static void add_tasks(Arena *arena, Batch *batch, SourceFiles *files, size_t share)
{
    size_t bytes = 0, first = batch->tasks.count;
    ARRAY_EACH (file, files)
        bytes += (*file)->content.length;
    size_t count = (bytes + share / 2) / share;
    for (size_t i = 0; i < files->count && (i < count || i == 0); i++)
        ARRAY_PUSH(arena, &batch->tasks, (Task){0});
    ARRAY_SORT(files, compare_sizes);
    ARRAY_EACH (file, files) {
        Task *lightest = &batch->tasks.items[first];
        for (Task *task = lightest; task < batch->tasks.items + batch->tasks.count; task++)
            if (task->bytes < lightest->bytes)
                lightest = task;
        ARRAY_PUSH(arena, &lightest->files, *file);
        lightest->bytes += (*file)->content.length + 1;
    }
}

// Groups the files by language, and splits the groups into about one task for each thread.
static void plan_tasks(Context *context, Batch *batch, const SourceFiles *files)
{
    Arena *arena = context->arena;
    SourceFiles families[FAMILY_COUNT] = {0};
    size_t bytes = 0;
    ARRAY_EACH (file, files) {
        SourceFiles *family = &families[family_of(*file)];
        ARRAY_PUSH(arena, family, *file);
        bytes += (*file)->content.length;
    }
    size_t share = bytes / context_jobs(context);
    if (share < LEAST_TASK_BYTES)
        share = LEAST_TASK_BYTES;
    if (share > MOST_TASK_BYTES)
        share = MOST_TASK_BYTES;
    for (int family = 0; family < FAMILY_COUNT; family++)
        add_tasks(arena, batch, &families[family], share);
    ARRAY_EACH (task, &batch->tasks)
        task->problems = ARENA_NEW_ARRAY(arena, Problem, task->files.count);
}

// In the order of `files`, which does not depend on the number of tasks.
static void report_problems(Context *context, const Batch *batch, const SourceFiles *files)
{
    Table problems = {0};
    ARRAY_EACH (task, &batch->tasks)
        for (size_t i = 0; i < task->files.count; i++)
            if (task->problems[i].cause)
                *table_slot(context->arena, &problems, &task->files.items[i],
                            sizeof(SourceFile *)) = &task->problems[i];
    ARRAY_EACH (file, files) {
        const Problem *problem = table_find(&problems, file, sizeof *file);
        if (problem)
            context_warn(context, (*file)->location, problem->line, "%s", problem->cause);
    }
}

void outline_files(Context *context, Tree *tree, const SourceFiles *files)
{
    SourceFiles loaded = {0};
    ARRAY_EACH (each, files) {
        SourceFile *file = *each;
        if (file->outline)
            continue;
        file->outline = ARENA_NEW(context->arena, Outline);
        if (!source_load(context, file))
            continue;
        file->language = language_of_content(file);
        ARRAY_PUSH(context->arena, &loaded, file);
    }
    ARRAY_EACH (file, &loaded)
        if (!source_is_fortran(*file))
            headers_scan(context->arena, tree, *file);
    Batch batch = {tree};
    plan_tasks(context, &batch, &loaded);
    parallel_for(context, "reading the sources", batch.tasks.count, run_task, &batch);
    report_problems(context, &batch, &loaded);
}
