// Outlining on several threads. This program puts a function of its own before libclang's
// clang_createIndex, which lingers so that two calls at once would meet.
#include "ovannotate/source/outline.h"
#include "support.h"

#include <clang-c/Index.h>
#include <dlfcn.h>
#include <stdatomic.h>
#include <unistd.h>

static atomic_int calls, inside, meetings;

CXIndex clang_createIndex(int excludeDeclarationsFromPCH, int displayDiagnostics)
{
    CXIndex (*create)(int, int) = (CXIndex(*)(int, int))dlsym(RTLD_NEXT, "clang_createIndex");
    calls++;
    meetings += inside++ > 0;
    usleep(50000);
    CXIndex index = create(excludeDeclarationsFromPCH, displayDiagnostics);
    inside--;
    return index;
}

TEST(threads_start_libclang_one_at_a_time)
{
    // Each language is a task of its own.
    write_file("a.c", "void f(void) {}\n");
    write_file("b.cpp", "void g() {}\n");
    context->jobs = 2;
    Tree *tree = tree_open(context, &(TreeOptions){strings_of(WORDS("."))});
    outline_files(context, tree, tree_files(tree));
    assert_int_equal(calls, 2);
    assert_int_equal(meetings, 0);
}

RUN_TESTS(CASE(threads_start_libclang_one_at_a_time))
