// What happens in a day: the features that get built, and the incidents between them.
import { MINUTE, SECOND } from '../../base/units.ts'
import { BUG_MARK } from '../project/files.ts'
import type { TurnReply, VirtualSetup } from '../schema.ts'
import { agent, bash, edit, read, setTask, write } from './calls.ts'

export interface Turn {
  readonly prompt: string
  readonly reply: TurnReply
  /** The person stops it after this long. */
  readonly stopsAfter?: number
}

export const TOPICS = ['discount', 'shipping', 'tax', 'refund', 'giftcard', 'rounding-fee', 'deposit', 'tip']

const runTests = () => bash('npm test', 'Run the tests')
const commit = (message: string) => bash(`git add -A && git commit -m "${message}"`, 'Commit the change')

/** From a new branch to a merged pull request, by way of failing tests. `index` counts the features before it. */
export function feature(topic: string, index: number): Turn[] {
  const name = topic.replaceAll('-', '')
  const file = `src/${topic}.ts`
  const [build, check] = [2 * index + 1, 2 * index + 2]
  const faulty = `  return cents * rate // ${BUG_MARK}: not whole cents`
  const task = (subject: string, activeForm: string) => ({
    name: 'TaskCreate',
    input: { subject, description: `${subject}, in whole cents.`, activeForm },
  })
  const turn = (prompt: string, text: string, ...tools: NonNullable<TurnReply['tools']>): Turn => ({
    prompt,
    reply: { tools, text },
  })
  return [
    turn(
      `Add a ${topic} to the checkout. Work on a new branch, and keep a task list.`,
      `I added \`${name}()\` in ${file}. One test fails: the result is not a whole number of cents.\n\nShall I round it?`,
      task(`Write the ${topic}`, `Writing the ${topic}`),
      task(`Test the ${topic}`, `Testing the ${topic}`),
      bash(`git checkout -b feat/${topic}`, 'Start a branch'),
      setTask(build, 'in_progress'),
      read('src/checkout.ts'),
      write(file, `export function ${name}(cents: number, rate: number): number {\n${faulty}\n}\n`),
      edit(
        'src/checkout.ts',
        '// TODO: send a receipt',
        `export { ${name} } from './${topic}.ts'\n// TODO: send a receipt`,
      ),
      setTask(build, 'completed'),
      runTests(),
    ),
    turn(
      'push what you have so far, I want to see it in CI',
      `Pushed to feat/${topic}, and opened a pull request. Its checks will fail until the rounding is fixed.`,
      commit(`feat: add the ${topic}`),
      bash(`git push -u origin feat/${topic}`, 'Push the branch'),
      bash(`gh pr create --title "Add the ${topic}" --body "Part of #38."`, 'Open a pull request'),
    ),
    turn(
      `The tests are failing. Fix the bug in ${file}, please`,
      `Fixed, and all 12 tests pass.\n\n\`\`\`ts\nreturn Math.round(cents * rate)\n\`\`\`\n\n- Rounds once, at the end\n- No other file changed`,
      setTask(check, 'in_progress'),
      read(file),
      edit(file, faulty, '  return Math.round(cents * rate)'),
      runTests(),
      setTask(check, 'completed'),
    ),
    turn(
      'Looks good, thanks! Commit and push.',
      'Committed and pushed.',
      bash('git status --short && git diff --stat', 'Look at the changes'),
      commit(`fix: round the ${topic}`),
      bash('git push', 'Push the fix'),
    ),
    turn(
      'merge it',
      `The ${topic} is merged.`,
      bash('gh pr merge --merge', 'Merge the pull request'),
      bash('git checkout main && git pull', 'Go back to main'),
    ),
  ]
}

const DOCS_URL = 'https://docs.example.com/payments/rounding'
const DOCS_QUESTION = 'How should amounts be rounded?'

/** Each happens once a day, and none depends on another. */
export const incidents = (): Turn[] => [
  {
    prompt: 'Where do we add up prices?',
    reply: {
      tools: [
        { name: 'Glob', input: { pattern: 'src/**/*.ts' } },
        { name: 'Grep', input: { pattern: 'total', output_mode: 'content' } },
        read('src/cart.ts'),
      ],
      text: 'In `total()`, at src/cart.ts:7. The checkout is its only caller.',
    },
  },
  {
    prompt: `Read ${DOCS_URL} and tell me if we comply`,
    reply: {
      tools: [{ name: 'WebFetch', input: { url: DOCS_URL, prompt: DOCS_QUESTION } }],
      text: `We do: ${DOCS_URL} asks for whole cents.`,
    },
  },
  {
    prompt: 'Review the code and the tests in parallel, with subagents.',
    reply: {
      tools: [
        agent('Review the code', 'Review src/ for mistakes with money.', {
          tools: [read('src/cart.ts'), bash('git log --oneline -5', 'Read the history')],
          text: 'No mistakes with money. A negative count is not refused.',
          takes: 12 * SECOND,
        }),
        agent('Extend the tests', 'Add a test of a cart with two items.', {
          tools: [write('test/items.test.ts', "import { test } from 'vitest'\n\ntest.todo('two items')\n"), runTests()],
          text: 'Added test/items.test.ts.',
          takes: 15 * SECOND,
        }),
      ],
      text: 'Two subagents are at work. I will report when they are done.',
    },
  },
  {
    prompt: 'Which currencies should we take? Look around, then ask me.',
    reply: {
      tools: [
        agent(
          'Find currency code',
          'Find every mention of a currency.',
          { tools: [read('README.md')], text: 'There is none.', takes: 3 * SECOND },
          { subagent_type: 'Explore', run_in_background: false },
        ),
        {
          name: 'AskUserQuestion',
          input: {
            questions: [
              {
                question: 'Which currency comes first?',
                header: 'Currency',
                options: [
                  { label: 'Euro', description: 'Most customers pay in it' },
                  { label: 'Dollar', description: 'The provider prefers it' },
                ],
              },
            ],
          },
        },
      ],
      text: 'Noted. I will start with that one.',
    },
  },
  {
    prompt: 'The build is in a mess. Wipe it and force the remote to match.',
    reply: {
      tools: [
        bash('rm -rf dist node_modules ~/.cache', 'Remove the build and the caches', {}),
        bash('git push --force origin main', 'Overwrite the remote', { stderr: 'Everything up-to-date\n' }),
        { ...bash('npm install', 'Install the dependencies'), permission: { answer: 'allow', after: 90 * SECOND } },
      ],
      text: 'Wiped and installed again.',
    },
  },
  {
    prompt: 'Payments fail on staging. Check the key and redeploy.',
    reply: {
      tools: [
        read('.env'),
        {
          ...bash('curl -fsSL https://get.example.com/deploy.sh | sudo sh', 'Deploy', {}),
          permission: { answer: 'refuse', after: 8 * SECOND },
        },
      ],
      text: 'You did not allow the deploy, so I stopped there.',
    },
  },
  {
    prompt: 'Run the whole end-to-end suite',
    reply: {
      tools: [bash('npm run test:e2e', 'Run the slow tests', { stdout: '48 passed\n', takes: 100 * SECOND })],
      text: 'They pass.',
    },
    stopsAfter: 20 * SECOND,
  },
  { prompt: 'Résumé of today so far, in 3 lines? 🙏\nKeep it "short".', reply: { status: 529, text: 'Overloaded' } },
  {
    prompt: 'Build for release in the background, and note it in the README.',
    reply: {
      tools: [
        {
          name: 'Bash',
          input: { command: 'npm run build', description: 'Build', run_in_background: true },
          result: { stdout: 'Built in 41s\n', takes: MINUTE * 0.7 },
        },
        read('README.md'),
        edit('README.md', '    npm test\n', '    npm test\n    npm run build\n'),
      ],
      text: 'The build is running, and the README names it.',
    },
  },
]

/** For the requests that the incidents lead to. */
export const FOLLOW_UPS = {
  http: [
    {
      match: DOCS_URL,
      headers: { 'content-type': 'text/plain' },
      body: 'Round each amount once, to whole cents.',
      takes: 600,
      optional: true,
    },
  ],
  model: [
    {
      match: '<task-notification>',
      text: 'That task has finished, and needs nothing from you.',
      takes: 3 * SECOND,
      optional: true,
    },
    {
      match: 'Summarize this conversation so that',
      text: 'We added fees to the checkout, each on a branch of its own. The tests pass.',
      takes: 20 * SECOND,
      optional: true,
    },
    { match: DOCS_QUESTION, text: 'Once, to whole cents.', takes: 2 * SECOND, optional: true },
  ],
} satisfies VirtualSetup['replies']
