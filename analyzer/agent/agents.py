"""The coding agents that we install into, and all that differs between them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Agent:
    name: str
    title: str
    skills: str
    """The folder of a project's skills."""
    hooks_file: str
    events: dict[str, str | None]
    """Each event that we answer, and the tools that it is for."""
    sets_environment: bool
    """Whether the hooks' file can also give variables to the agent's shell."""
    signs: tuple[str, ...]
    """What a project that uses it tends to have."""
    user_folder: str
    user_folder_variable: str
    personal_skills: str
    """With {home} and {user_folder} to fill in."""
    hooks_from_main_tree: bool = False
    """Whether, in a linked work tree, it reads the main tree's hooks in place of that tree's."""
    trust_advice: str | None = None
    """For the user, whenever the hooks have changed."""


_STARTS = dict.fromkeys(("SessionStart", "SubagentStart", "UserPromptSubmit"))

CLAUDE = Agent(
    name="claude",
    title="Claude Code",
    skills=".claude/skills",
    hooks_file=".claude/settings.local.json",
    events={
        **_STARTS,
        "PreToolUse": "Bash",
        "PostToolUse": "Bash|Write|Edit|MultiEdit",
        "PostToolUseFailure": "Bash",
    },
    sets_environment=True,
    signs=(".claude", "CLAUDE.md", "CLAUDE.local.md"),
    user_folder=".claude",
    user_folder_variable="CLAUDE_CONFIG_DIR",
    personal_skills="{user_folder}/skills",
)
CODEX = Agent(
    name="codex",
    title="Codex",
    skills=".agents/skills",
    hooks_file=".codex/hooks.json",
    # It has no event for a failure: a failed command comes as PostToolUse.
    events={**_STARTS, "PreToolUse": "Bash", "PostToolUse": "Bash|apply_patch"},
    sets_environment=False,
    signs=(".codex", ".agents", "AGENTS.md"),
    user_folder=".codex",
    user_folder_variable="CODEX_HOME",
    personal_skills="{home}/.agents/skills",
    hooks_from_main_tree=True,
    trust_advice=(
        "Codex skips new and changed hooks, without a word, until you trust them. "
        "Start `codex` here, trust the project, and approve each `learn hook` in /hooks."
    ),
)
AGENTS = {agent.name: agent for agent in (CLAUDE, CODEX)}
