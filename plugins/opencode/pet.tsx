/** @jsxImportSource @opentui/solid */
// The pet at the bottom of OpenCode's screen: the rows of clawd's statusline, fetched once a second.

import { execFile } from 'node:child_process'
import { createSignal, For } from 'solid-js'
import { spans } from '../claude-code/hooks/spans.js'

const REFRESH = 1000
const PATIENCE = 10_000
const BASIC_COLOURS = '000000 cd3131 0dbc79 e5e510 2472c8 bc3fbc 11a8cd e5e5e5 666666 f14c4c 23d18b f5f543 3b8eea d670d6 29b8db ffffff'

/** One of a terminal's 256 colours, as #rrggbb. */
const hex = (index: number) => {
  if (index < 16) return `#${BASIC_COLOURS.split(' ')[index]}`
  const cube = [36, 6, 1].map(size => Math.floor((index - 16) / size) % 6).map(step => step && 55 + step * 40)
  const levels = index < 232 ? cube : Array(3).fill(8 + (index - 232) * 10)
  return `#${levels.map(level => level.toString(16).padStart(2, '0')).join('')}`
}

const tui = async (api, { command }) => {
  const [rows, setRows] = createSignal<string[]>([])
  let timer

  const refresh = () => {
    const payload = { session_id: api.route.current.params?.sessionID ?? '', cwd: api.state.path.directory }
    const options = { env: { ...process.env, COLUMNS: String(api.renderer.width) }, timeout: PATIENCE }
    const child = execFile('/bin/sh', ['-c', command], options, (_, output) => {
      setRows(output.split('\n').filter(Boolean))
      if (!api.lifecycle.signal.aborted) timer = setTimeout(refresh, REFRESH - (Date.now() % REFRESH))
    })
    child.stdin.on('error', () => {}).end(JSON.stringify(payload))
  }

  const painted = ({ text, style }) => {
    const { text: plain, textMuted } = api.theme.current
    const fg = style.color ? hex(Number(style.color.match(/\((\d+)/)[1])) : style.dimColor ? textMuted : plain
    return <span style={{ fg, bold: style.weight === 'bold', inverse: style.inverse }}>{text}</span>
  }

  const pet = () => (
    <box flexShrink={0} paddingLeft={2}>
      <For each={rows()}>{row => <text wrapMode="none">{spans(row).map(painted)}</text>}</For>
    </box>
  )

  api.slots.register({ slots: { app_bottom: pet } })
  api.lifecycle.onDispose(() => clearTimeout(timer))
  refresh()
}

export default { id: 'clawd', tui }
