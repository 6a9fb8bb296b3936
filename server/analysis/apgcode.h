/* Naming objects as Catagolue and the LifeWiki do. */
#pragma once

#include "catalogue.h"

/* The canonical code of a form with a period: over its phases, and the turns and mirrors that its
 * rule is blind to, the shortest and then the first in ASCII order. The caller frees it. */
char *apgcode_of(Work *work, const Form *form);
