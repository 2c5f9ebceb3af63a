# Large inputs for scripts/bench, with made-up timings. In `folder`, it writes
#   what=application  sources, loops.txt with `count` rows, and names.txt with its functions only
#   what=unrelated    `count` source files that no report names

function write_function(file, name) {
    printf "void %s(double *a, const double *b, int n)\n{\n#pragma omp parallel for\n", name >file
    printf "    for (int i = 0; i < n; i++) {\n        for (int j = 0; j < i; j++)\n" >file
    printf "            a[i] += b[j];\n        for (int j = i; j < n; j++)\n" >file
    printf "            a[i] -= b[j];\n    }\n}\n" >file
}

function figures(coverage) {
    return sprintf("%.6f\t%.6f\t%.6f\t8", coverage, coverage * 1.02, coverage)
}

function loop(marker, id, file, first, last, coverage) {
    printf "%sLoop %d - %s:%d-%d - exec\t\t%s\n", marker, id, file, first, last, figures(coverage) >loops
}

function application(    functions, header, i, base, line, coverage) {
    loops = folder "/loops.txt"
    names = folder "/names.txt"
    header = "Name\tModule\tCoverage run_0 (%)\tMax Time Over Threads run_0 (s)\t" \
             "Time w.r.t. Wall Time run_0 (s)\tNb Threads run_0"
    print header >loops
    print header >names
    functions = count / 4
    for (i = 0; i < functions; i++) {
        if (i % 50 == 0 && base)
            close(folder "/" base)
        base = "kernels_" int(i / 50) ".c"
        line = i % 50 * 10
        # Ten hot functions, and a long tail.
        coverage = i < 10 ? 5 : 50 / (functions - 10)
        write_function(folder "/" base, "kernel_" i)
        printf "►kernel_%d._omp_fn.0\texec\t%s\n", i, figures(coverage) >loops
        printf "○kernel_%d._omp_fn.0\texec\t%s\n", i, figures(coverage) >names
        loop("►", 3 * i, base, line + 4, line + 8, 0)
        loop("○", 3 * i + 1, base, line + 5, line + 6, coverage / 2)
        loop("○", 3 * i + 2, base, line + 7, line + 8, coverage / 2)
    }
}

function unrelated(    i, k, file) {
    for (i = 0; i < count; i++) {
        if (i % 100 == 0)
            system("mkdir '" folder "/part_" i / 100 "'")
        file = folder "/part_" int(i / 100) "/other_" i ".c"
        for (k = 0; k < 10; k++)
            write_function(file, "other_" i "_" k)
        close(file)
    }
}

BEGIN {
    system("mkdir -p '" folder "'")
    if (what == "application")
        application()
    else
        unrelated()
}
