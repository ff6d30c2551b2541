// clawd's hooks in OpenCode. They pipe each event to `clawd hook --agent opencode`, and hand on its reply.
// The file that `clawd install --agent opencode` writes loads this one.

import { execFile } from 'node:child_process'

const PATIENCE = 30_000

/** `commands` holds the shell code of the hook after a tool (`afterTool`) and of every other (`hook`). */
export const hooks = ({ client, directory }, commands) => {
  const chats = new Map()
  const parents = new Map()
  const startedAt = new Map()
  const withdrawn = new Set()
  const isHeadless = process.argv.slice(2).includes('run')
  let lastEvent = Promise.resolve()

  const rootOf = id => (parents.has(id) ? rootOf(parents.get(id)) : id)
  const chatOf = id => chats.get(id) ?? chats.set(id, {}).get(id)
  const answer = (id, text) => ({ text, again: chatOf(id).again, agent: chatOf(id).asked?.agent })

  const ask = async (name, id, fields = {}, command = commands.hook) => {
    const subagent = parents.has(id) ? id : undefined
    const payload = { hook_event_name: name, session_id: rootOf(id), agent_id: subagent, cwd: directory, ...fields }
    const reply = await run(command, payload)
    for (const message of reply.toasts ?? []) {
      client.tui.showToast({ body: { title: 'clawd', message, variant: 'info' } }).catch(() => {})
    }
    return reply
  }

  // Without the agent and the model, OpenCode would go on with its defaults, and with their permissions.
  const pushBack = (method, id, text, options = {}) => {
    const chat = Object.assign(chatOf(id), { again: true, pushed: text })
    return client.session[method]({ path: { id }, body: { ...chat.asked, ...options, parts: [{ type: 'text', text }] } })
  }

  const endTurn = async id => {
    const last = (await client.session.messages({ path: { id }, query: { limit: 1 } })).data.at(-1)
    if (last.info.role !== 'assistant' || last.info.error || last.info.finish === 'tool-calls') {
      return ask('Interrupt', id)
    }
    const reply = await ask('Stop', id, answer(id, textOf(last.parts)))
    if (reply.pushBack) await pushBack('promptAsync', id, reply.pushBack)
  }

  const take = ({ type, properties }) => {
    const id = properties.sessionID
    if (type === 'permission.asked') return ask('PermissionRequest', id)
    if (parents.has(id)) return
    return type === 'session.created' ? ask('SessionStart', id) : endTurn(id)
  }

  return neverThrowing({
    // OpenCode does not wait for this one, so the other hooks do.
    event: ({ event }) => {
      if (!['session.created', 'session.idle', 'permission.asked'].includes(event.type)) return
      const parent = event.properties.info?.parentID
      if (parent) parents.set(event.properties.sessionID, parent)
      return (lastEvent = lastEvent.then(() => take(event)).catch(() => {}))
    },

    'chat.message': async ({ sessionID: id }, { message, parts }) => {
      const chat = chatOf(id)
      if (parents.has(id) || (chat.pushed && chat.pushed === textOf(parts))) return
      await lastEvent
      const typed = parts.filter(part => !part.synthetic)
      const { agent, model, system, tools } = message
      chats.set(id, { asked: { agent, model, system, tools, variant: model?.variant } })
      const { context } = await ask('UserPromptSubmit', id, { prompt: textOf(typed), synthetic: !typed.length })
      const place = { id: `${parts.at(-1).id}0`, sessionID: id, messageID: message.id }
      if (context) parts.push({ ...place, type: 'text', text: context, synthetic: true })
    },

    'shell.env': ({ sessionID, callID }, { env }) => {
      if (callID) startedAt.set(callID, Date.now())
      if (sessionID) env.OPENCODE_SESSION_ID = rootOf(sessionID)
    },

    'tool.execute.after': async ({ tool, sessionID, callID, args }, result) => {
      const { exit, truncated, outputPath } = result.metadata ?? {}
      const fields = {
        tool_name: tool,
        tool_use_id: callID,
        tool_input: { command: args.command, workdir: args.workdir, file_path: args.filePath },
        started_at_ms: startedAt.get(callID),
        tool_response: tool === 'bash' ? { exit, truncated, outputPath, output: result.output } : undefined,
      }
      startedAt.delete(callID)
      const name = tool === 'bash' && exit !== 0 ? 'PostToolUseFailure' : 'PostToolUse'
      const { context } = await ask(name, sessionID, fields, commands.afterTool)
      if (context && typeof result.output === 'string') result.output += `\n\n${context}`
    },

    // `opencode run` exits as soon as the session is idle, so there a push has to be queued before the answer is over.
    // Whether this text is the answer, or tool calls follow it, shows only at the next request.
    'experimental.text.complete': async ({ sessionID: id, messageID }, { text }) => {
      const chat = chatOf(id)
      if (!isHeadless || parents.has(id) || chat.again) return
      const reply = await ask('Text', id, answer(id, text))
      if (!reply.pushBack) return
      const queued = await pushBack('prompt', id, reply.pushBack, { noReply: true })
      chat.queued = { id: queued.data.info.id, after: messageID, text }
    },

    'experimental.chat.messages.transform': async (_, { messages }) => {
      const id = messages.at(-1).info.sessionID
      const chat = chatOf(id)
      const { queued } = chat
      chat.queued = undefined
      if (queued && messages.some(({ info, parts }) => info.id === queued.after && parts.some(isToolCall))) {
        withdrawn.add(queued.id)
        chat.again = false
      } else if (queued) {
        await ask('Stop', id, { ...answer(id, queued.text), again: false })
      }
      if (withdrawn.size) messages.splice(0, Infinity, ...messages.filter(({ info }) => !withdrawn.has(info.id)))
    },

    dispose: async () => {
      await lastEvent
      await Promise.all([...chats.keys()].filter(id => !parents.has(id)).map(id => ask('SessionEnd', id)))
    },
  })
}

const isToolCall = part => part.type === 'tool'

const textOf = parts => parts.flatMap(part => (part.type === 'text' ? [part.text] : [])).join('\n')

/** The reply, which is empty after any fault. */
const run = (command, payload) =>
  new Promise(resolve => {
    const child = execFile('/bin/sh', ['-c', command], { timeout: PATIENCE }, (_, output) => resolve(output))
    child.stdin.on('error', () => {}).end(JSON.stringify(payload))
  })
    .then(output => JSON.parse(output) ?? {})
    .catch(() => ({}))

/** An error in a hook would take the place of the tool's output. */
const neverThrowing = handlers =>
  Object.fromEntries(
    Object.entries(handlers).map(([name, handler]) => [
      name,
      (...given) => (async () => void (await handler(...given)))().catch(() => {}),
    ]),
  )
