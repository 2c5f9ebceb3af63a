// The page to share: one HTML file that holds its data, style and script.
#pragma once

#include "ovannotate/output/output.h"

bool write_html(const Output *output, Text *text);
