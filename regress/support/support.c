#include "regress/support/support.h"

#include "lib/api/result.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct file read_file(const char *folder, const char *name)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return load_file(path, 1);
}

struct file copy_start(struct file file, size_t size)
{
    const struct file part = {malloc(size), size};
    assert_non_null(part.data);
    memcpy(part.data, file.data, size);
    return part;
}

void for_each_file(const char *pattern, void (*visit)(const char *name, struct file file))
{
    glob_t paths;
    assert_int_equal(glob(pattern, GLOB_BRACE, NULL, &paths), 0);
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        const char *path = paths.gl_pathv[i];
        const struct file file = read_file("", path);
        /* Tests tell a family by a part of the name, which must not come from above the project. */
        visit(strstr(path, SOURCE_DIR "/") == path ? path + sizeof SOURCE_DIR : path, file);
        free(file.data);
    }
    globfree(&paths);
}

static file_visitor *corpus_visitor;

static void visit_unless_warned(const char *name, struct file file)
{
    const struct file warned = read_file(SOURCE_DIR "/corpus", "warned.tsv");
    const bool is_warned = strstr((const char *)warned.data, name + strlen("corpus/")) != NULL;
    free(warned.data);
    if (!is_warned) {
        corpus_visitor(name, file);
    }
}

void for_each_corpus_file(const char *family, file_visitor *visit)
{
    char pattern[4096];
    snprintf(pattern, sizeof pattern, SOURCE_DIR "/corpus/%s/{made,kept}/*", family);
    corpus_visitor = visit;
    for_each_file(pattern, visit_unless_warned);
}

const char *first_rule(const profcheck_result *result)
{
    const struct profcheck_finding *finding = profcheck_finding_at(result, 0);
    return finding ? finding->rule->id : "";
}

profcheck_result *describe(const void *data, size_t size)
{
    struct profcheck_options options = PROFCHECK_OPTIONS_INIT;
    options.describe = true;
    return profcheck_check(data, size, &options);
}

const struct family *family_of_file(struct file file)
{
    profcheck_result *result = profcheck_check(file.data, file.size, NULL);
    const struct family *family = result->checked.family;
    profcheck_free(result);
    assert_non_null(family);
    return family;
}

bool is_binary(struct file file)
{
    return detect_container((struct bytes){file.data, file.size}) != NULL;
}

bool is_text(struct file file)
{
    return memchr(file.data, 0, file.size) == NULL;
}

bool section_is_named(const struct profcheck_section *section, const char *name)
{
    return strcmp(section->name, name) == 0;
}
