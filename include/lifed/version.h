#pragma once

#define LIFED_VERSION "1.0.0"
