import { isEngineEvent } from '../api/events.ts'

function stubHint(event: string): string {
  const answer = isEngineEvent(event) ? "the event's result" : '({ value: … })'
  const noun = /^(clock|store|env(?=\.get))\./.exec(event)?.[1]
  const stub = noun ? `mock.${noun}(on${noun === 'env' ? ', { … }' : ''})` : `on('${event}', () => ${answer})`
  return `Nothing answers it beneath the mod. Before the test's first call on $, write ${stub}`
}

/** What to write instead, for the errors that newcomers to the kit meet most. */
export function hintFor(message: string): string | undefined {
  const event = /no implementation for (\w+\.\w+)$/.exec(message)?.[1]
  if (event) return stubHint(event)
  const isOwnKits = /(\btest\.(only|skip|each)|\.toMatchSnapshot) is not a function/.test(message)
  return isOwnKits ? 'It is in tickover/testing, and not in claude-code/testing' : undefined
}
