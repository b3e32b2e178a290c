export function register(on) {
  on('classic.UserPromptSubmit', ($, e) => ({ block: 'not now', ...(e.prompt === 'SECRET' && { suppressOriginalPrompt: true }) }))
}
