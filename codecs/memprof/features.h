/* What not every LLVM release reads in a MemProf profile. */
#ifndef CODECS_MEMPROF_FEATURES_H
#define CODECS_MEMPROF_FEATURES_H

#include "codecs/report/releases.h"

static const struct feature memprof_densities = {"MemProf density fields", RELEASES_SINCE(16)};
static const struct feature memprof_histograms = {"MemProf histogram fields", RELEASES_SINCE(19)};
static const struct feature memprof_any_schema = {
    "allocations with another release's list of fields", RELEASES_SINCE(19)};
static const struct feature memprof_cut_at_first_dot = {
    "a data symbol that is to be cut at its first dot", RELEASES_UNTIL(22)};

/* In raw version 1. */
static const struct feature memprof_old_pie = {"a position-independent program",
                                               RELEASES_UNTIL(14)};

/* In YAML. */
static const struct feature memprof_yaml = {"MemProf YAML", RELEASES_SINCE(20)};
static const struct feature memprof_bare_call_sites = {"call sites that are bare lists",
                                                       RELEASES(20, 20)};
static const struct feature memprof_call_site_frames = {"call sites with Frames",
                                                        RELEASES_SINCE(21)};
static const struct feature memprof_yaml_data_access = {"data-access profiles", RELEASES_SINCE(21)};
static const struct feature memprof_optional_sites = {"a record without AllocSites or CallSites",
                                                      RELEASES_SINCE(22)};
static const struct feature memprof_optional_line = {"a location without Line", RELEASES_SINCE(22)};
static const struct feature memprof_no_heap_records = {"a profile without heap records",
                                                       RELEASES_SINCE(22)};

#endif
