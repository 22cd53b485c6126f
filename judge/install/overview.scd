# CONVENTIONS

Options are written *--option* _value_ or *--option*=_value_. Results go to standard output; progress and errors go to
standard error. *--json* prints one JSON object per line and nothing else.

_PROBLEM_ is a folder or the name of a shipped problem. _RULES_ is the name of a built-in rule set or a JSON file.

# EXIT STATUS

*0*
	The log is valid, or the submission is accepted.

*1*
	The log or the submission failed.

*2*
	tilejudge could not judge it: the command has a mistake, the input cannot be read, or the judge itself failed.

# ENVIRONMENT

*NO_COLOR*
	Turns colour off.

*TILEJUDGE_CACHE*
	Where trained networks are kept; by default _$XDG_CACHE_HOME/tilejudge_ or _~/.cache/tilejudge_.

*TILEJUDGE_SERVER*, *TILEJUDGE_TOKEN*
	The address of the online judge that *submit* and *worker* connect to, and the token that they log in with.

*TMPDIR*
	Where submissions are unpacked and built.

# SEE ALSO

The manual, which starts at _share/doc/tilejudge/README.md_ under the prefix of the installation.
