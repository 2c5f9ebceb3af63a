// Finds the file that a module was mapped from, and the file with its debug information. A file
// counts only if its build id is the recording's, since a rebuilt binary has other code at the same
// offsets. The places to look are, in order:
//
//     --binary                              the code, the debug information, or both
//     the recorded path
//     ~/.debug/.build-id/ab/cdef/elf        the copy that perf record keeps
//     /usr/lib/debug/.build-id/ab/cdef.debug, and the name in .gnu_debuglink
//
// The --binary of a MAQAO report finds its debug information in the same way.
#include "image_parts.h"

#include "ovannotate/base/text.h"

#include <elfutils/libdwelf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool images_are_supported(__attribute__((unused)) Context *context,
                          __attribute__((unused)) const char *recording)
{
    return true;
}

bool image_check_given(Context *context, const char *path)
{
    const char *fault;
    return open_elf(context->arena, path, &fault) || context_fail(context, path, 0, "%s", fault);
}

Elf_Scn *section_named(Elf *elf, const char *name, GElf_Shdr *header)
{
    size_t names;
    if (elf_getshdrstrndx(elf, &names) != 0)
        return NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, header) &&
            same_string(elf_strptr(elf, names, header->sh_name), name))
            return section;
    return NULL;
}

static bool has_section(const ElfFile *file, const char *name)
{
    GElf_Shdr header;
    return file->elf && section_named(file->elf, name, &header) && header.sh_type != SHT_NOBITS;
}

// A separate debug file has the section's header, and none of its bytes.
static bool has_code(const ElfFile *file)
{
    GElf_Shdr header;
    return file->elf &&
           (!section_named(file->elf, ".text", &header) || header.sh_type != SHT_NOBITS);
}

static bool has_debug_info(const ElfFile *file)
{
    return has_section(file, ".debug_info") || has_section(file, ".zdebug_info");
}

// libelf unpacks zstd from version 0.189 on, and only if it was built with it.
static bool needs_zstd(const ElfFile *file)
{
    enum { COMPRESSED_WITH_ZSTD = 2 };
    GElf_Shdr header;
    GElf_Chdr compression;
    Elf_Scn *section = file->elf ? section_named(file->elf, ".debug_info", &header) : NULL;
    return section && gelf_getchdr(section, &compression) &&
           compression.ch_type == COMPRESSED_WITH_ZSTD && elf_compress(section, 0, 0) < 0;
}

static ElfFile open_file(Arena *arena, const char *path)
{
    const char *fault;
    struct stat status;
    ElfFile file = {path};
    if (!is_regular_file(path) || stat(path, &status) != 0 ||
        !(file.elf = open_elf(arena, path, &fault)))
        return file;
    file.written = status.st_mtim;
    const void *id;
    Text text = {.arena = arena};
    for (ssize_t i = 0, length = dwelf_elf_gnu_build_id(file.elf, &id); i < length; i++)
        text_addf(&text, "%02x", ((const unsigned char *)id)[i]);
    file.build_id = text.length ? text_string(&text) : NULL;
    return file;
}

// A recording has the first 20 bytes of an id, and older ones fill a shorter id with zeroes.
static bool has_build_id(const ElfFile *file, const char *recorded)
{
    enum { RECORDED_DIGITS = 40 };
    if (!file->build_id)
        return false;
    size_t length = strnlen(file->build_id, RECORDED_DIGITS);
    return strncmp(recorded, file->build_id, length) == 0 &&
           !recorded[length + strspn(recorded + length, "0")];
}

// Takes from the file what the image still lacks.
static void take_parts(Image *image, const ElfFile *file)
{
    if (!image->code.elf && has_code(file))
        image->code = *file;
    if (!image->debug.elf && has_debug_info(file))
        image->debug = *file;
}

static void try_file(Image *image, const char *path, const char *build_id)
{
    if (image->code.elf && image->debug.elf)
        return;
    ElfFile file = open_file(image->arena, path);
    if (has_build_id(&file, build_id))
        take_parts(image, &file);
}

static void search_by_build_id(Image *image, const Module *module, const Strings *given,
                               const char *id)
{
    Arena *arena = image->arena;
    ARRAY_EACH (path, given)
        try_file(image, *path, id);
    try_file(image, module->path, id);
    const char *entry = arena_printf(arena, ".build-id/%.2s/%s", id, id + 2),
               *home = getenv("HOME");
    if (home) {
        try_file(image, arena_printf(arena, "%s/.debug/%s/elf", home, entry), id);
        try_file(image, arena_printf(arena, "%s/.debug/%s/debug", home, entry), id);
    }
    try_file(image, arena_printf(arena, "/usr/lib/debug/%s.debug", entry), id);
}

// Without a recorded build id, the user's word counts, or else that the file is older than the run.
static void search_by_name(Image *image, const Module *module, const Strings *given)
{
    ARRAY_EACH (path, given) {
        if (same_string(path_base_name(*path), path_base_name(module->path))) {
            ElfFile file = open_file(image->arena, *path);
            take_parts(image, &file);
        }
    }
    ElfFile file = open_file(image->arena, module->path);
    if (!image->code.elf && !is_earlier(module->recorded, file.written))
        take_parts(image, &file);
    if (image->code.build_id)
        search_by_build_id(image, module, given, image->code.build_id);
}

// The checksum that a debug link has of its file: CRC-32.
static uint32_t checksum(Elf *elf)
{
    size_t length = 0;
    const unsigned char *bytes = (const unsigned char *)elf_rawfile(elf, &length);
    uint32_t sum = UINT32_MAX;
    for (size_t i = 0; i < length; i++) {
        sum ^= bytes[i];
        for (int bit = 0; bit < 8; bit++)
            sum = sum >> 1 ^ (sum & 1 ? 0xEDB88320 : 0);
    }
    return ~sum;
}

static void follow_debug_link(Image *image, const char *binary)
{
    static const char *const patterns[][2] = {{"", ""}, {"", "/.debug"}, {"/usr/lib/debug", ""}};
    GElf_Word sum;
    const char *name = dwelf_elf_gnu_debuglink(image->code.elf, &sum);
    for (size_t i = 0; name && !image->debug.elf && i < COUNT_OF(patterns); i++) {
        ElfFile file = open_file(
            image->arena, arena_printf(image->arena, "%s%s%s/%s", patterns[i][0],
                                       path_folder(image->arena, binary), patterns[i][1], name));
        if (file.elf && (image->code.build_id ? same_string(file.build_id, image->code.build_id)
                                              : checksum(file.elf) == sum))
            take_parts(image, &file);
    }
}

static const char *why_not_found(Arena *arena, const Module *module)
{
    if (!open_file(arena, module->path).elf)
        return arena_printf(arena,
                            "%s is not there; give the binary that was profiled with --binary",
                            module->path);
    if (module->build_id)
        return arena_printf(arena,
                            "%s was rebuilt after the recording; record again, or give the binary "
                            "that was profiled with --binary",
                            module->path);
    return arena_printf(arena,
                        "%s is newer than the recording, so it may have been rebuilt; record "
                        "again, or give the binary that was profiled with --binary",
                        module->path);
}

static void read_segments(Image *image)
{
    GElf_Ehdr header;
    GElf_Phdr segment;
    image->machine = gelf_getehdr(image->code.elf, &header) ? header.e_machine : EM_NONE;
    for (int i = 0; gelf_getphdr(image->code.elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD && segment.p_flags & PF_X)
            ARRAY_PUSH(image->arena, &image->segments, segment);
}

Image *image_find(Arena *arena, const Module *module, const Strings *given, const char **fault)
{
    Image *image = ARENA_NEW(arena, Image);
    image->arena = arena;
    if (module->build_id)
        search_by_build_id(image, module, given, module->build_id);
    else
        search_by_name(image, module, given);
    if (!image->code.elf) {
        *fault = why_not_found(arena, module);
        return NULL;
    }
    follow_debug_link(image, image->code.path);
    follow_debug_link(image, module->path);
    read_segments(image);
    return image;
}

bool image_uses(const Image *image, const char *path)
{
    return same_string(image->code.path, path) || same_string(image->debug.path, path);
}

const char *image_build_id(const Image *image)
{
    return image->code.build_id;
}

struct timespec image_written(const Image *image)
{
    return image->code.written;
}

bool image_is_stripped(const Image *image)
{
    return !image->debug.elf && !has_section(&image->code, ".symtab");
}

const char *image_debug_fault(const Image *image)
{
    if (!needs_zstd(&image->debug))
        return NULL;
    return arena_printf(image->arena,
                        "the debug information is compressed with zstd, which this libdw cannot "
                        "unpack; run 'objcopy --decompress-debug-sections %s', or build with "
                        "-gz=zlib",
                        image->debug.path);
}

// A library names no loader, and may be loaded anywhere. Its debug file says so too.
static bool is_library(Elf *elf)
{
    GElf_Ehdr header;
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
        if (segment.p_type == PT_INTERP)
            return false;
    return gelf_getehdr(elf, &header) && header.e_type == ET_DYN;
}

Binary *binary_open(Context *context, const char *path)
{
    Arena *arena = context->arena;
    if (!image_check_given(context, path))
        return NULL;
    Image *image = ARENA_NEW(arena, Image);
    *image = (Image){arena, open_file(arena, path)};
    take_parts(image, &image->code);
    if (image->code.build_id)
        search_by_build_id(image, &(Module){.path = path}, &(Strings){0}, image->code.build_id);
    follow_debug_link(image, path);

    Binary *binary = &image->binary;
    *binary = (Binary){.path = path, .is_library = is_library(image->code.elf)};
    binary->debug = debug_info_open(arena, image->debug.elf);
    if (binary->debug->ranges.count)
        binary->codes = read_function_symbols(arena, image->debug.elf, SHT_SYMTAB);
    if (image_debug_fault(image))
        context_warn(context, path, 0, "it places no row: %s", image_debug_fault(image));
    else if (!binary->codes.count)
        context_warn(context, path, 0,
                     "no debug information, so it places no row: it is stripped, or was built "
                     "without -g; a separate debug file will do for --binary");
    return binary;
}
