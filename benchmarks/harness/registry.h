/// The rows and peers that are linked into the program.
#pragma once

#include "bench.h"

#include <keel/core/array.h>

typedef KEEL_ARRAY(const BenchRow *) BenchRows;

/// All rows, in the order of their files.
const BenchRows *bench_rows(void);

/// The row with this name, or null.
const BenchRow *bench_find_row(const char *name);

/// A row's peer, or null if it was not built.
const BenchSide *bench_find_peer(const BenchRow *row);
