# CONVENTIONS

Options are written *--option* _value_ or *--option*=_value_. Results go to standard output; progress and errors go to
standard error. *--json* prints one JSON object a line and nothing else.

_PROBLEM_ is a folder or the name of a shipped problem. _RULES_ is a built-in name or a JSON file.

# EXIT STATUS

*0*
	Valid, or accepted.

*1*
	Judged, and found wanting.

*2*
	Could not judge: a mistake in the command, unreadable input, or a fault of the judge.

# ENVIRONMENT

*NO_COLOR*
	Turns colour off.

*TILEJUDGE_CACHE*
	Where trained networks are kept; by default _$XDG_CACHE_HOME/tilejudge_ or _~/.cache/tilejudge_.

*TILEJUDGE_SERVER*, *TILEJUDGE_TOKEN*
	The online judge that *submit* and *worker* speak to, and the token that they show it.

*TMPDIR*
	Where submissions are unpacked and built.

# SEE ALSO

The manual, which starts at _share/doc/tilejudge/README.md_ under the prefix of the installation.
