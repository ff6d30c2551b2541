// A thin adapter: `clawd mod` draws frames ahead and answers /clawd, and this plays and shows what it is given.
import { spans } from './spans.js'

const FRAME_MS = 400
const BEAT_MS = 5000
const RETRY_MS = 30000
// The statusline refreshes once a second, and leaves the rows to us once it has seen a heartbeat.
const HANDOVER_MS = 2500
// Frames are asked for this long before the last one, so that there is no gap.
const SPARE_FRAMES = 3
// A question waits for the model, which clawd gives up on sooner than this.
const ANSWER_MS = 330000
const DRAWER = { id: 'clawd', title: 'clawd', focus: true, closeOnEscape: true, rows: 18 }
const NO_FRAME = { above: [], below: [] }
const NOT_INSTALLED = 'The clawd command did not answer. Install the clawd-wrap package, and put clawd on your PATH.'

const player = { film: null, stamp: '', busy: false, failedAt: -Infinity, beatAt: -Infinity, beatingSince: 0 }
const stage = { frame: NO_FRAME, columns: 116, working: false, steps: 0, margin: 0, settled: false }
const opinion = { suggestion: '', drawer: [], drawerColumns: 0 }

async function situation($) {
  const [session, folder] = await Promise.all([$.session.id(), $.session.cwd()])
  return { session, folder, columns: stage.columns, working: stage.working, drawer: opinion.drawerColumns }
}

async function ask($, request, options = {}) {
  try {
    const { rateLimits: limits, cost } = await $.session.usage()
    const stdin = JSON.stringify({ ...(await situation($)), limits, dollars: cost?.usd, ...request })
    const { stdout } = await $.process.run(['clawd', 'mod'], { stdin, ...options })
    const answer = JSON.parse(stdout)
    return answer.schema === 1 ? answer : null
  } catch {
    return null
  }
}

/** Changes whenever the frames would. */
async function stampOf($) {
  const files = (player.film?.watch ?? []).map(path => $.fs.read(path).catch(() => null))
  return JSON.stringify(await Promise.all([situation($), ...files]))
}

async function reload($, now) {
  const stamp = await stampOf($)
  const at = indexAt(now)
  const quiet = stamp === player.stamp
  if (quiet && at >= 0 && at < player.film.frames.length - SPARE_FRAMES) return
  const film = await ask($, { quiet })
  if (film?.heartbeat !== player.film?.heartbeat) Object.assign(player, { beatAt: -Infinity, beatingSince: null })
  Object.assign(player, { film, stamp, failedAt: film ? -Infinity : now })
  for (const toast of film?.toasts ?? []) $.ui.toast(toast)
  if (film) await showOpinion($, film)
}

async function showOpinion($, { suggestion = '', drawer = [] }) {
  const before = { ...opinion }
  Object.assign(opinion, { suggestion, drawer })
  if (String(drawer) !== String(before.drawer)) $.ui.invalidate('ui.render')
  if (!suggestion || suggestion === before.suggestion) return
  const { isShown } = await $.prompt.suggest({ text: suggestion })
  if (!isShown) $.ui.log(`Next? ${suggestion}`)
}

async function beat($, now) {
  if (!player.film || Math.abs(now - player.beatAt) < BEAT_MS) return
  player.beatAt = now
  await $.fs.write(player.film.heartbeat, String(now)).catch(() => {})
  player.beatingSince ??= await $.clock.now()
}

const indexAt = now => (player.film ? Math.floor(now / FRAME_MS) - player.film.first : -1)

function show($, now) {
  const before = JSON.stringify([stage.frame, stage.margin, stage.settled])
  const walk = player.film?.walk ?? []
  stage.frame = player.film?.frames[indexAt(now)] ?? NO_FRAME
  stage.settled = player.beatingSince !== null && Math.abs(now - player.beatingSince) >= HANDOVER_MS
  if (walk.length && !stage.working) stage.margin = walk[stage.steps++ % walk.length]
  if (JSON.stringify([stage.frame, stage.margin, stage.settled]) !== before) $.ui.invalidate('ui.render')
}

async function tick($) {
  const now = await $.clock.now()
  if (!player.busy && Math.abs(now - player.failedAt) >= RETRY_MS) {
    player.busy = true
    try {
      await reload($, now)
      await beat($, now)
    } finally {
      player.busy = false
    }
  }
  show($, await $.clock.now())
}

const rowsOf = (rows, Text, wrap = 'truncate') =>
  rows.map(row => (
    <Text wrap={wrap}>{spans(row).map(({ text, style }) => <Text {...style}>{text}</Text>)}</Text>
  ))

export const register = on => {
  on('session.start', async ($, e, next) => {
    await $.command.register({
      name: 'clawd',
      description: 'Your pet and its bosses, without a model turn',
      argumentHint: '[status|pet|hide|show|hatch|egg|character|layout|rule|memory|help|QUESTION]',
      immediate: true,
    })
    if (e.isInteractive) $.clock.every(FRAME_MS, () => tick($))
    return next(e)
  })

  on('command.run', { command: 'clawd' }, async ($, e) => {
    const midTurn = stage.working
    const answer = await ask($, { typed: e.args }, { timeoutMs: ANSWER_MS })
    if (answer) player.failedAt = -Infinity
    if (answer?.opens) await $.ui.open(DRAWER)
    // During a turn the client holds a command's text back, and then lets the model read it.
    else if (answer && (midTurn || stage.working)) answer.lines.forEach(line => $.ui.log(line))
    else return { text: answer?.text ?? NOT_INSTALLED, isTextDisplayOnly: true }
    return {}
  })

  on('ui.render', { component: 'Pane', requestId: DRAWER.id }, ($, e) => {
    opinion.drawerColumns = e.props.bodyColumns
    const { Box, Text } = $.ui.resolve(e)
    return <Box flexDirection="column">{rowsOf(opinion.drawer, Text, 'wrap')}</Box>
  })

  on('ui.close', { id: DRAWER.id }, ($, e, next) => {
    // Typing /clawd took the suggestion out of the box.
    Object.assign(opinion, { drawerColumns: 0, suggestion: '' })
    return next(e)
  })

  on('ui.render', { component: 'StatusLine' }, async ($, e, next) => {
    Object.assign(stage, { columns: e.props.columns, working: e.props.isWorking })
    const statuslineIsOut = e.props.text === null && !e.props.isManaged
    if (!stage.frame.below.length || !(stage.settled || statuslineIsOut)) return next(e)
    const { Box, Text } = $.ui.resolve(e)
    return <Box flexDirection="column">{await next(e)}{rowsOf(stage.frame.below, Text)}</Box>
  })

  on('ui.render', { component: 'AbovePrompt' }, async ($, e, next) => {
    if (!stage.frame.above.length || !stage.settled || e.props.hasSurvey) return next(e)
    const { Box, Text } = $.ui.resolve(e)
    return <Box key="pet" flexDirection="column" marginLeft={stage.margin}>{rowsOf(stage.frame.above, Text)}</Box>
  })
}
