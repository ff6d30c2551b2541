import { expect, mock, test } from 'claude-code/testing'
import { spans } from '../hooks/spans.js'

const STATUS_LINE = { text: null, isManaged: false, isWorking: false, maxRows: 5, columns: 96 }
const BAND = { hasSurvey: false, isCollapsed: false, isWorking: false, maxRows: 10, bodyColumns: 95, view: {} }

/** A session in which `clawd mod` is played by `world`, whose frames name their own number and the revision. */
async function session($, on, changes = {}) {
  const clock = mock.clock(on, { now: 4_000_000 })
  const world = { clock, revision: 'a', installed: true, toasts: [], asked: [], shown: [], beats: 0, ...changes }
  const answer = request => {
    if (request.typed !== undefined) return { text: `heard ${request.typed}`, lines: ['heard'] }
    const first = Math.floor(clock.now() / 400)
    const frame = (_, at) => ({ above: ['(o.o)'], below: [`frame ${first + at} of ${world.revision}`] })
    const frames = Array.from({ length: 100 }, frame)
    const walk = Array.from({ length: 100 }, (_, step) => step)
    const told = { toasts: world.toasts.splice(0), suggestion: world.suggestion }
    return { first, frames, walk, ...told, watch: ['/state/revision'], heartbeat: '/state/beat' }
  }
  on('process.run', (_, e) => {
    const request = JSON.parse(e.init.stdin)
    world.asked.push(request)
    world.timeoutMs = e.init.timeoutMs
    if (!world.installed) return { deny: 'no such program' }
    return { value: { exitCode: 0, stdout: JSON.stringify({ schema: 1, ...answer(request) }), stderr: '' } }
  })
  on('fs.read', () => ({ value: world.revision }))
  on('fs.write', () => ({ value: void (world.beats += 1) }))
  on('ui.toast', (_, e) => ({ value: void world.shown.push(e.text) }))
  on('ui.log', (_, e) => ({ value: void world.shown.push(e.text) }))
  on('session.id', () => ({ value: 'abc' }))
  on('session.cwd', () => ({ value: '/project' }))
  on('session.usage', () => ({ value: { rateLimits: [] } }))
  on('command.register', (_, e) => ({ value: { command: e.name } }))
  on('session.start', (_, e) => ({ cwd: e.cwd }))
  on('ui.render', ($, e) => h($.ui.resolve(e).Text, {}, e.props.text ?? ''))
  await $.session.start({ cwd: '/project', surface: 'terminal', isInteractive: changes.interactive ?? true })
  return world
}

const mount = ($, component, props) => $.ui.mount({ plugin: 'clawd', surface: 'terminal', component, props })
const rowOf = async ui => (await ui.find({ type: 'Text', text: /^frame/ }))?.text

test('plays the frame of the wall clock, with no process for a tick', async ($, on) => {
  const world = await session($, on)
  const ui = await mount($, 'StatusLine', STATUS_LINE)
  await world.clock.advance(800)
  const asked = world.asked.length
  for (const number of [10003, 10004, 10005]) {
    await world.clock.advance(400)
    expect(await rowOf(ui)).toBe(`frame ${number} of a`)
  }
  expect(world.asked).toHaveLength(asked)
})

test('asks again when the store changes, and shows its toasts once', async ($, on) => {
  const world = await session($, on)
  const ui = await mount($, 'StatusLine', STATUS_LINE)
  await world.clock.advance(800)
  Object.assign(world, { revision: 'b', toasts: ['Level 2'] })
  await world.clock.advance(400)
  expect(await rowOf(ui)).toBe('frame 10003 of b')
  await world.clock.advance(2000)
  expect(world.shown).toEqual(['Level 2'])
})

test('asks for a long run before the frames run out, and keeps beating', async ($, on) => {
  const world = await session($, on)
  const ui = await mount($, 'StatusLine', STATUS_LINE)
  await world.clock.advance(42_000)
  expect(await rowOf(ui)).toBe('frame 10105 of a')
  expect(world.asked.map(request => request.quiet)).toEqual([false, false, true])
  expect(world.beats).toBe(9)
})

test('waits for a statusline to stand down, and keeps its text', async ($, on) => {
  const world = await session($, on)
  const ui = await mount($, 'StatusLine', { ...STATUS_LINE, text: 'mine' })
  await world.clock.advance(800)
  expect(await rowOf(ui)).toBeUndefined()
  await world.clock.advance(2400)
  expect(await rowOf(ui)).toBe('frame 10008 of a')
  expect(await ui.find({ type: 'Text', text: 'mine' })).toBeDefined()
})

test('walks, but stands still while Claude works', async ($, on) => {
  const world = await session($, on)
  const line = await mount($, 'StatusLine', STATUS_LINE)
  const band = await mount($, 'AbovePrompt', { ...BAND, scroll: { offset: 0, bodyRows: 9 } })
  const marginAfter = async ms => (await world.clock.advance(ms), (await band.find({ key: 'pet' })).props.marginLeft)
  const before = await marginAfter(3200)
  expect(await marginAfter(800)).toBe(before + 2)
  await line.redraw({ ...STATUS_LINE, isWorking: true })
  expect(await marginAfter(800)).toBe(before + 2)
})

test('hands what follows /clawd to Python, and keeps the answer from the model', async ($, on) => {
  await session($, on)
  const answer = await $.command.run({ command: 'clawd', args: 'hatch "Mr $(x)"' })
  expect(answer).toMatchObject({ text: 'heard hatch "Mr $(x)"', isTextDisplayOnly: true })
})

test('gives a question longer than the model may take', async ($, on) => {
  const world = await session($, on)
  await $.command.run({ command: 'clawd', args: 'why?' })
  expect(world.timeoutMs).toBeGreaterThan(300_000)
})

test('answers in a notice during a turn, which the model never reads', async ($, on) => {
  const world = await session($, on)
  await mount($, 'StatusLine', { ...STATUS_LINE, isWorking: true })
  const answer = await $.command.run({ command: 'clawd', args: 'why?' })
  expect([answer.text, world.shown]).toEqual([undefined, ['heard']])
})

test('shows a suggestion once when the prompt box cannot take it', async ($, on) => {
  on('prompt.suggest', () => ({ isShown: false }))
  const world = await session($, on, { suggestion: 'Add a test' })
  await world.clock.advance(800)
  world.revision = 'b'
  await world.clock.advance(800)
  expect(world.shown).toEqual(['Next? Add a test'])
})

test('without clawd it draws nothing, does not beat, and seldom asks', async ($, on) => {
  const world = await session($, on, { installed: false })
  const ui = await mount($, 'StatusLine', STATUS_LINE)
  await world.clock.advance(10_000)
  expect([await rowOf(ui), world.beats, world.asked.length]).toEqual([undefined, 0, 1])
  expect((await $.command.run({ command: 'clawd', args: '' })).text).toContain('clawd-wrap')
})

test('leaves a headless session to the hooks', async ($, on) => {
  const world = await session($, on, { interactive: false })
  await world.clock.advance(2000)
  expect(world.asked).toEqual([])
})

test('turns painted text into spans', () => {
  expect(spans('a \x1b[1;7;38;5;178mb\x1b[0m\x1b[2mc\x1b[0m')).toEqual([
    { text: 'a ', style: {} },
    { text: 'b', style: { color: 'ansi256(178)', weight: 'bold', inverse: true } },
    { text: 'c', style: { dimColor: true } },
  ])
})
