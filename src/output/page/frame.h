// The page without its data, which meson.build makes from page.html, style/ and script/.
#pragma once

extern const char page_before_data[], page_after_data[];
