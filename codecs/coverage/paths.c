#include "codecs/coverage/paths.h"

static bool has_drive(struct bytes path)
{
    return byte_at(path, 1) == ':' && (byte_at(path, 2) == '\\' || byte_at(path, 2) == '/');
}

/* A drive is a root only in a unit that was compiled on Windows. */
static bool is_absolute(struct bytes name, struct bytes directory)
{
    return byte_at(name, 0) == '/' || (has_drive(name) && has_drive(directory));
}

/* A path that is written one step at a time, without "." and with each ".." undoing a step. */
struct tidy_path {
    struct writer *text;
    size_t root_size;
    size_t undoable_steps;
};

static void undo_step(struct tidy_path *path)
{
    struct writer *text = path->text;
    const struct bytes before = writer_bytes(text);
    do {
        text->size--;
    } while (text->size > path->root_size && byte_at(before, text->size) != '/');
    path->undoable_steps--;
}

static void append_steps(struct tidy_path *path, struct reader steps)
{
    for (bool has_more = true; has_more && !writer_failed(path->text);) {
        const struct bytes step = reader_bytes(read_until(&steps, '/', &has_more));
        const bool goes_up = bytes_equal(step, BYTES(".."));
        if (goes_up && path->undoable_steps > 0) {
            undo_step(path);
        } else if (step.size > 0 && !bytes_equal(step, BYTES(".")) &&
                   !(goes_up && path->root_size > 0)) {
            write_string(path->text, path->text->size > path->root_size ? "/" : "");
            write_bytes(path->text, step);
            path->undoable_steps += !goes_up;
        }
    }
}

/* The root is nothing, "/", or "//host/". */
static void write_joined(struct writer *text, struct bytes directory, struct bytes name)
{
    struct reader rest = reader_over(directory, 0);
    if (bytes_start_with(directory, BYTES("//")) && directory.size > 2 &&
        byte_at(directory, 2) != '/') {
        bool has_more = false;
        write_bytes(text, reader_bytes(read_span(&rest, 2)));
        write_bytes(text, reader_bytes(read_until(&rest, '/', &has_more)));
    }
    write_string(text, byte_at(directory, 0) == '/' ? "/" : "");
    struct tidy_path path = {text, text->size, 0};
    append_steps(&path, rest);
    append_steps(&path, reader_over(name, 0));
}

static bool turn_to(struct source_paths *paths, const struct coverage_sections *object)
{
    bool has_room = true;
    paths->by_filename.count = 0;
    for (size_t i = 0; has_room && i < object->filenames.count; i++) {
        has_room = LIST_PUSH(paths->path.arena, &paths->by_filename, NO_INDEX);
    }
    paths->object = has_room ? object : NULL;
    return has_room;
}

size_t number_source(struct source_paths *paths, const struct coverage_sections *object,
                     const struct coverage_record *record, const struct mapped_file *file)
{
    if (paths->object != object && !turn_to(paths, object)) {
        return NO_INDEX;
    }
    const struct coverage_unit *unit = &object->units.items[record->unit];
    const struct bytes directory = object->filenames.items[unit->first_filename];
    size_t *source = &paths->by_filename.items[unit->first_filename + file->index];
    if (*source != NO_INDEX) {
        return *source;
    }
    if (unit->version < COVERAGE_DIRECTORY_SINCE || file->index == 0 ||
        is_absolute(file->name, directory)) {
        *source = intern(&paths->numbered, file->name);
    } else {
        paths->path.size = 0;
        write_joined(&paths->path, directory, file->name);
        *source = intern_copy(&paths->numbered, paths->path.data, paths->path.size);
    }
    return *source;
}
