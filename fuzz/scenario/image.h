/* Writes binaries without the library's tables: first their sections and symbols, and then a COFF
 * object or a linked Mach-O program around those. ELF has real files enough. */
#ifndef FUZZ_SCENARIO_IMAGE_H
#define FUZZ_SCENARIO_IMAGE_H

#include "fuzz/scenario/scenario.h"

/* Each function has so many bytes of code. */
enum { CODE_SIZE = 2048 };

struct image_section {
    const char *name;
    size_t start; /* in the image's data */
    size_t size;
};

struct image_symbol {
    const char *name; /* as in C */
    size_t section;
    size_t start; /* in the image's data */
    bool is_function;
};

struct image {
    struct scenario *scenario;
    bool is_mach_o;
    uint8_t pointer_size;
    struct writer data; /* of all sections */
    LIST(struct image_section) sections;
    LIST(struct image_symbol) symbols;
    LIST(size_t) pointers; /* where the data has an address that the loader must fix */
};

/* Its first section has the code of the program's functions, which are its first symbols. */
struct image image_of(struct scenario *scenario, const struct program *program, bool is_mach_o);

/* What is written to the data from now on belongs to this section. */
void begin_section(struct image *image, const char *in_mach_o, const char *in_coff);

/* Names the next byte of the data. */
void add_symbol(struct image *image, const char *name, bool is_function);

/* Of a place in the data. In an object it holds only for the code. */
uint64_t address_in(const struct image *image, size_t place);

void write_pointer(struct image *image, size_t place);

/* The whole file. */
struct bytes finish_image(struct image *image);

/* A kept result for the options of a check. */
const profcheck_result *opened_binary(struct scenario *scenario, struct bytes file);

/* ---- Instrumentation ---- */

/* Where the counters of each function are in the data. */
struct counter_places {
    size_t of[MOST_FUNCTIONS];
};

struct counter_places write_counters(struct image *image, const struct program *program);

/* Writes counters, names and the data records of raw version 8, 9 or 10. */
void write_records(struct image *image, const struct program *program, uint32_t version,
                   bool are_correlated);

/* The run's counters alone, with these flags, must become the program's profile with the binary. */
void expect_correlation(struct scenario *scenario, struct bytes binary,
                        const struct program *program, uint64_t flags);

#endif
