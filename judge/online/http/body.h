/* A request's body: whether to take it, and taking it. */
#pragma once

#include "judge/online/http/route.h"

/* From the headers alone: its type, its size, and the room that the sender and the disk have left. */
bool body_check_headers(struct request *request, struct client *client);
bool body_add(struct request *request, const char *bytes, size_t length);
/* Parses it, if it is JSON. */
bool body_end(struct request *request);
