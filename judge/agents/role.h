/* The two sides of a game. */
#pragma once

enum agent_role {
    AGENT_PLAYER,
    AGENT_ADVERSARY, /* an agent with no adversary of its own places at random */
};
