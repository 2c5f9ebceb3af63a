#include "ovannotate/hints.h"
