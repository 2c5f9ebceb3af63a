#include "decompress.h"

#if HAVE_ZSTD
#include <zstd.h>

// Samples with copies of the stack shrink to about a hundredth.
enum { MOST_GROWTH = 2000 };

struct Decompressor {
    ZSTD_DStream *stream;
    uint64_t room;
};

static void free_stream(void *stream)
{
    ZSTD_freeDStream(stream);
}

Decompressor *decompressor_create(PerfFile *file)
{
    Decompressor *decompressor = ARENA_NEW(file->arena, Decompressor);
    *decompressor = (Decompressor){ZSTD_createDStream(), MOST_GROWTH * file->size};
    arena_defer(file->arena, free_stream, decompressor->stream);
    return decompressor;
}

bool decompress_piece(Decompressor *decompressor, Fields piece, FILE *plain)
{
    char block[1 << 16];
    ZSTD_inBuffer in = {piece.at, piece.left};
    ZSTD_outBuffer out;
    do {
        out = (ZSTD_outBuffer){block, sizeof block};
        if (ZSTD_isError(ZSTD_decompressStream(decompressor->stream, &out, &in)) ||
            out.pos > decompressor->room)
            return false;
        decompressor->room -= fwrite(block, 1, out.pos, plain);
    } while ((in.pos < in.size || out.pos == out.size) && !ferror(plain));
    return true;
}

#else

Decompressor *decompressor_create(PerfFile *file)
{
    READING_FAIL(file->reading, 0,
                 "the recording is compressed, and this ovannotate was built without libzstd; "
                 "record without -z, or install libzstd-dev and build again");
    return NULL;
}

bool decompress_piece(__attribute__((unused)) Decompressor *decompressor,
                      __attribute__((unused)) Fields piece, __attribute__((unused)) FILE *plain)
{
    return false;
}

#endif
