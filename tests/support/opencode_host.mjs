// Plays OpenCode's part for the installed plugin. Each line in is a call of a hook; each line out is what came of it.

import { readFileSync } from 'node:fs'
import { createInterface } from 'node:readline'

const [plugin, directory] = process.argv.slice(2)
let messages, done

const prompt = async ({ body }) => (done.prompts.push(body), { data: { info: { id: 'queued' } } })
const client = {
  tui: { showToast: async ({ body }) => done.toasts.push(body.message) },
  session: { messages: async () => ({ data: messages }), prompt, promptAsync: prompt },
}
const { Clawd } = await import(`data:text/javascript,${encodeURIComponent(readFileSync(plugin, 'utf8'))}`)
const hooks = await Clawd({ client, directory })

for await (const line of createInterface({ input: process.stdin })) {
  const call = JSON.parse(line)
  messages = call.messages
  done = { toasts: [], prompts: [], output: call.output }
  await hooks[call.hook]?.(call.input, call.output)
  console.log(JSON.stringify(done))
}
