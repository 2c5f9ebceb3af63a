// Function definitions: telling one from what looks alike, and describing it.
#pragma once

#include "parser.h"

// What has been seen of a declaration so far.
typedef struct {
    size_t first;
    Name name;
    size_t parameters; // the index of their parenthesis; 0 until a function's name is seen
    bool is_template, is_static, is_friend;
} Declaration;

// Takes the name or parenthesis at `index`, which may declare a function. Returns the index past
// it.
size_t read_declarator(Parser *parser, Declaration *declaration, size_t index);
// The index of the body that the declaration's parameters lead to, or 0.
size_t find_function_body(const Parser *parser, const Declaration *declaration, size_t index,
                          size_t end);
// Adds the function to the outline and reads its body. Returns the index past the definition.
size_t read_function(Parser *parser, const Declaration *declaration, size_t body);
