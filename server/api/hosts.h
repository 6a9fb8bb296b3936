/*
 * The Host and Origin checks. Without the first, a web page could point its own name at this
 * machine (DNS rebinding). Without the second, any page could send requests from a user's browser.
 */
#pragma once

#include "lifed/api.h"

bool check_host(const ApiOptions *options, const ApiRequest *request, Error *error);
bool check_origin(const ApiOptions *options, const ApiRequest *request, Error *error);
