import * as v from 'valibot'

const OptionSpec = v.pipe(
  v.object({
    type: v.picklist(['string', 'number', 'boolean', 'directory', 'file']),
    title: v.string(),
    description: v.optional(v.string()),
    default: v.optional(v.union([v.string(), v.number(), v.boolean(), v.array(v.string())])),
    options: v.optional(v.array(v.string())),
    multiple: v.optional(v.boolean()),
    required: v.optional(v.boolean()),
    sensitive: v.optional(v.boolean()),
    min: v.optional(v.number()),
    max: v.optional(v.number()),
  }),
  v.check(
    spec => !spec.options || spec.default === undefined || spec.options.includes(spec.default as string),
    'the default must be one of the options',
  ),
)

export const Manifest = v.looseObject({
  name: v.pipe(v.string(), v.regex(/^[^ ]+$/, 'a name is not empty and has no spaces, like "my-mod"')),
  version: v.optional(v.string()),
  description: v.optional(v.string()),
  types: v.optional(v.string()),
  userConfig: v.optional(v.record(v.string(), OptionSpec)),
})

export type OptionSpec = v.InferOutput<typeof OptionSpec>
export type Manifest = v.InferOutput<typeof Manifest>
