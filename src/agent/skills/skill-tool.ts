import * as v from 'valibot'
import type { AgentLoop } from '../loop/agent-loop.ts'
import { about, defineTool } from '../tools/define.ts'
import type { Tool } from '../tools/tool.ts'
import { expand } from './expand.ts'
import type { Skills } from './index.ts'
import { grantsOf, type Skill } from './skill.ts'

const bare = (name: string): string => name.trim().replace(/^\//, '')

export function skillTool(skills: Skills, loops: ReadonlyMap<string | undefined, AgentLoop>): Tool {
  const find = async (given: string): Promise<Skill | undefined> =>
    (await skills.forModel()).find(({ id, name }) => [id, name].includes(bare(given)))
  async function named(given: string): Promise<Skill> {
    const skill = await find(given)
    if (!skill) throw new Error(`There is no skill ${given} that you can load.`)
    return skill
  }
  return defineTool(
    {
      skill: about(v.string(), 'Its name, as the list of skills has it'),
      args: v.optional(about(v.string(), 'Its arguments')),
    },
    {
      name: 'Skill',
      description: 'Loads the instructions of a skill. Where there are skills, a note lists them. Do not guess a name.',
      shape: v.object({ success: v.boolean(), commandName: v.string() }),
      commandOf: ({ skill }) => bare(skill),
      effectsOf: ({ skill }) => ({ commands: [bare(skill)], reads: [], writes: [] }),
      validate: ({ skill }) => named(skill),
      async isFreeCall(input) {
        const skill = await find(input.skill)
        return !skill || grantsOf(skill).length === 0
      },
      async run(input, { origin, call, signal, addContext }) {
        const skill = await named(input.skill)
        const loop = loops.get(origin.agentId) as AgentLoop
        const by = call.caller ? 'other' : 'claude'
        addContext(
          await expand({ skill, args: input.args ?? '', loop, id: origin.toolUseId, by, cause: call.cause, signal }),
        )
        const allowedTools = grantsOf(skill)
        return { success: true, commandName: skill.id, ...(allowedTools.length > 0 && { allowedTools }) }
      },
      render: ({ commandName }) => `Launching skill: ${commandName}`,
    },
  )
}
