/* Dividing a shape. Both give each dot the index of the first dot in its part. */
#pragma once

#include "shape.h"

/* Parts whose cells are not neighbours of each other's. The caller frees the array. */
uint32_t *parts_by_touch(Work *work, const Habitat *habitat, const Shape *shape);

/* Parts of a shape of that period which would each do alone just what they do together. */
uint32_t *parts_by_need(Work *work, const Habitat *habitat, const Shape *shape, int period);
