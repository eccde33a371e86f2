/// Runs the two sides of a row in turn, and keeps the best figure of each.
#pragma once

#include "bench.h"

#include <keel/core/error.h>

/// Figures for one operation. Lower is better.
typedef struct BenchResult {
    const BenchRow *row;
    double keel, peer;
} BenchResult;

/// Measures a row that has a peer, in this process, and prints the figures for
/// `bench_measure_apart`. `runs` is the number for each side; 0 means from 5 to 500, as many
/// as fit in two seconds. It fails if the checksums differ.
bool bench_measure_here(const BenchRow *row, uint64_t runs, KeelError *error);

/// Measures a row in a new process, whose heap and types no other row has touched.
bool bench_measure_apart(const BenchRow *row, uint64_t runs, BenchResult *result, KeelError *error);
