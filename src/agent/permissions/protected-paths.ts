// Files that git, a shell, an editor, a build tool or an agent runs or obeys, so that to write one is to run a program.

const FOLDERS = new Set('.cargo .claude .devcontainer .git .husky .idea .mvn .tickover .vscode .yarn'.split(' '))

const FILES = new Set(
  `.bash_aliases .bash_login .bash_logout .bash_profile .bashrc .envrc .profile .zlogin .zlogout .zprofile .zshenv .zshrc
  .gitconfig .gitmodules .pre-commit-config.yaml .claude.json .mcp.json .devcontainer.json .ripgreprc pyrightconfig.json
  .npmrc .pnp.cjs .pnp.loader.mjs .pnpmfile.cjs .yarnrc .yarnrc.yml .bunfig.toml bunfig.toml
  .bazeliskrc .bazelrc .bazelversion gradle-wrapper.properties maven-wrapper.properties`.split(/\s+/),
)

const LEFTHOOK = /^\.?lefthook(-local)?\.(ya?ml|toml|jsonc?)$/

export function isProtected(file: string): boolean {
  // Some file systems ignore case, and Windows the dots and spaces that end a name.
  const names = file
    .toLowerCase()
    .split(/[\\/]/)
    .map(name => name.replace(/[. ]+$/, ''))
  const isInProtectedFolder = names.some((name, index) => {
    const next = names[index + 1]
    if (name === '.claude' && next === 'worktrees') return false
    return FOLDERS.has(name) || (name === '.config' && next === 'git')
  })
  const name = names.at(-1) ?? ''
  return isInProtectedFolder || FILES.has(name) || LEFTHOOK.test(name)
}
