import type { Secrets } from '../kernel/secrets.ts'

const MASK = '[REDACTED]'
const NAME = '(?:token|secret|passw(?:or)?d|passphrase|credentials?|(?:api|access|private|secret)[-_]?key)'

/** Wider than what a trace hides, since this text is about to leave the machine. The first group stays. */
const FORMS = [
  /()-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*PRIVATE KEY-----|$)/gs,
  /()\b(?:A[KS]IA[A-Z\d]{16}|AIza[\w-]{35}|npm_\w{36}|hf_\w{30,}|[sr]k[-_](?:live_|test_)?[A-Za-z\d]{20,})/g,
  /()(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g,
  /(:\/\/)[^\s/@]{1,700}(?=@)/g,
  /(\bcookie: {0,2})[^\r\n]+/gi,
  new RegExp(String.raw`(${NAME}["']? {0,8}[:=] {0,8}")(?:[^"\\\r\n]|\\.)+`, 'gi'),
  new RegExp(String.raw`(${NAME}["']? {0,8}[:=] {0,8}')[^'\r\n]+`, 'gi'),
  new RegExp(String.raw`(${NAME}["']? {0,8}[:=] {0,8})[^\s"'&,;]+`, 'gi'),
]

/** `$.session.redact`: masks the session's own secrets, and what looks like anyone's. */
export const redact = (secrets: Secrets, text: string): string =>
  FORMS.reduce((rest, form) => rest.replace(form, `$1${MASK}`), secrets.mask(text, MASK))
