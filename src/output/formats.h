// The writers that formats.c lists for --format. Each file shows a sample of its output.
#pragma once

#include "ovannotate/output/output.h"

bool write_quickfix(const Output *output, Text *text);
bool write_json(const Output *output, Text *text);
bool write_html(const Output *output, Text *text);
bool write_markdown(const Output *output, Text *text);
bool write_sarif(const Output *output, Text *text);
bool write_github(const Output *output, Text *text);
bool write_gitlab(const Output *output, Text *text);
bool write_patch(const Output *output, Text *text);
bool write_rdjson(const Output *output, Text *text);
