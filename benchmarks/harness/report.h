/// Results as a table on standard output, and as JSON.
#pragma once

#include "harness/measure.h"

void bench_print_heading(void);

void bench_print_result(const BenchResult *result);

/// Prints the line of a row that has no figures, and why.
void bench_print_gap(const BenchRow *row, const char *reason);

/// Writes an array of `{"name", "unit", "keel", "peer", "peer_name"}`.
bool bench_write_json(const char *path, const BenchResult *results, size_t count, KeelError *error);
