import * as v from 'valibot'
import { isRecord } from '../api/checks.ts'

export const text = v.optional(v.string())
const flag = v.optional(v.boolean())
export const anything = v.optional(v.unknown())
const AnyObject = v.custom<Record<string, unknown>>(isRecord, 'expected an object')

const OwnPath = v.pipe(v.string(), v.regex(/^\.(\/|$)/, 'a path starts with "./"'))
const Paths = v.optional(v.lazy(input => (Array.isArray(input) ? v.array(OwnPath) : OwnPath)))
const PathOrObject = v.lazy(input => (isRecord(input) ? AnyObject : OwnPath))
const PathsOrObjects = v.optional(v.lazy(input => (Array.isArray(input) ? v.array(PathOrObject) : PathOrObject)))

export const Name = v.pipe(
  v.string(),
  v.regex(/^[^ \p{Cc}\p{Bidi_Control}]+$/u, 'a name is not empty and has no spaces or control characters: "my-mod"'),
)

export const Person = v.looseObject({
  name: v.pipe(v.string(), v.nonEmpty('a name is not empty')),
  email: text,
  url: text,
})

const OptionSpec = v.pipe(
  v.strictObject({
    type: v.picklist(['string', 'number', 'boolean', 'directory', 'file']),
    title: v.string(),
    description: v.string(),
    default: v.optional(v.union([v.string(), v.number(), v.boolean(), v.array(v.string())])),
    options: v.optional(v.pipe(v.array(v.string()), v.nonEmpty('list at least one value'))),
    multiple: flag,
    required: flag,
    sensitive: flag,
    min: v.optional(v.number()),
    max: v.optional(v.number()),
  }),
  v.check(
    ({ options, type, multiple, sensitive }) => !options || (type === 'string' && !multiple && !sensitive),
    '"options" is for a field of type "string" that is neither multiple nor sensitive',
  ),
  v.check(
    ({ options = [] }) => new Set(options.map(option => option.toLowerCase())).size === options.length,
    '"options" holds a value twice, letter case aside',
  ),
  v.check(
    spec =>
      !spec.options || (spec.default === undefined ? !!spec.required : spec.options.includes(spec.default as string)),
    'a field with "options" needs a "default" that is one of them, or "required": true and no default',
  ),
)

const OptionKey = v.pipe(v.string(), v.regex(/^[a-z_]\w*$/i, "an option's key has only letters, digits and _"))

/** plugin.json. Fields that tickover has no use for are checked only as far as Claude Code would refuse them. */
export const Manifest = v.looseObject({
  name: Name,
  version: text,
  description: text,
  types: v.optional(v.pipe(OwnPath, v.endsWith('.d.ts', 'the types are a file that ends in .d.ts'))),
  userConfig: v.optional(v.pipe(AnyObject, v.record(OptionKey, OptionSpec))),
  hooks: PathsOrObjects,
  dependencies: v.optional(v.array(v.unknown())),
  displayName: text,
  author: v.optional(Person),
  homepage: v.optional(v.pipe(v.string(), v.url('expected a URL'))),
  repository: text,
  license: text,
  keywords: v.optional(v.array(v.string())),
  defaultEnabled: flag,
  commands: PathsOrObjects,
  agents: Paths,
  skills: Paths,
  outputStyles: Paths,
  mcpServers: v.optional(v.union([v.string(), AnyObject, v.array(v.unknown())])),
  lspServers: PathsOrObjects,
  settings: v.optional(AnyObject),
  $schema: anything,
  binaries: anything,
  channels: anything,
  documentationUrl: anything,
  engines: anything,
  experimental: anything,
  icon: anything,
  metadata: anything,
  monitors: anything,
  privacyPolicyUrl: anything,
  supportUrl: anything,
  termsOfServiceUrl: anything,
  themes: anything,
  workflows: anything,
})

export type OptionSpec = v.InferOutput<typeof OptionSpec>
export type Manifest = v.InferOutput<typeof Manifest>

/** hooks.json. `hooks` holds command hooks, which are not mods. */
export const HooksFile = v.pipe(
  v.looseObject({
    modules: v.optional(
      v.pipe(v.array(v.string()), v.maxLength(1, 'a plugin has one hooks module; import the others from it')),
    ),
    hooks: v.optional(AnyObject),
  }),
  v.check(
    ({ modules, hooks }) => !!modules?.length || !!hooks,
    'name the hooks module: { "modules": ["./register.ts"] }',
  ),
)
