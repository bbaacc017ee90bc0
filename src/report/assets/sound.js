// A track's player. The whole sound is decoded at its own rate, so the loop is exact to the frame.
"use strict";

/**
 * @typedef {object} Track
 * @property {string} file
 * @property {string} type
 * @property {number} rate
 * @property {number} frames
 * @property {number} loopStart
 * @property {number} loopEnd 0 if it plays once.
 */

const SECONDS_BEFORE_SEAM = 3;

/** @param {number} seconds @returns {string} */
function clockTime(seconds) {
  return `${Math.floor(seconds / 60)}:${(Math.floor((seconds % 60) * 10) / 10).toFixed(1).padStart(4, "0")}`;
}

class Player {
  /** @param {HTMLElement} figure @param {Track} track @param {AudioBuffer} buffer */
  constructor(figure, track, buffer) {
    this.figure = figure;
    this.track = track;
    this.buffer = buffer;
    this.slider = part(figure, "input", HTMLInputElement);
    this.repeats = track.loopEnd > 0;
    /** In seconds: where playing began, or will. */
    this.from = 0;
    /** @type {AudioContext | undefined} */
    this.context = undefined;
    /** @type {{source: AudioBufferSourceNode, since: number} | undefined} */
    this.playing = undefined;
    this.offerControls();
    new ResizeObserver(() => this.drawWave()).observe(figure);
    this.showPosition();
  }

  offerControls() {
    const { figure, track, slider } = this;
    const [play, seam, repeat] = figure.querySelectorAll("button");
    play.disabled = seam.disabled = repeat.disabled = false;
    seam.hidden = repeat.hidden = !track.loopEnd;
    play.onclick = () => this.go(this.position(), !this.playing);
    repeat.onclick = () => {
      const position = this.position();
      this.repeats = flip(repeat, "aria-pressed");
      this.go(position, Boolean(this.playing));
    };
    seam.onclick = () => {
      if (!this.repeats) repeat.click();
      this.go(Math.max(track.loopEnd / track.rate - SECONDS_BEFORE_SEAM, 0), true);
    };
    slider.max = String(this.buffer.duration);
    slider.oninput = () => this.go(slider.valueAsNumber, Boolean(this.playing));
    figure.style.setProperty("--loop-start", String(track.loopStart / track.frames));
    figure.style.setProperty("--loop-end", String(track.loopEnd / track.frames));
  }

  /** @returns {boolean} Whether playing from `from` comes to the end of the loop and goes back. */
  wraps() {
    return this.repeats && this.from < this.track.loopEnd / this.track.rate;
  }

  /** @param {BaseAudioContext} context @returns {AudioBufferSourceNode} */
  startSource(context) {
    const { rate, loopStart, loopEnd } = this.track;
    const source = new AudioBufferSourceNode(context,
      { buffer: this.buffer, loop: this.wraps(), loopStart: loopStart / rate, loopEnd: loopEnd / rate });
    source.connect(context.destination);
    source.start(0, Math.round(this.from * rate) / rate);
    return source;
  }

  /** @returns {number} Seconds into the track. */
  position() {
    if (!this.playing || !this.context) return this.from;
    const start = this.track.loopStart / this.track.rate, end = this.track.loopEnd / this.track.rate;
    const at = this.from + this.context.currentTime - this.playing.since;
    return this.wraps() && at >= end ? start + ((at - start) % (end - start)) : Math.min(at, this.buffer.duration);
  }

  /** @param {number} position @param {boolean} plays */
  go(position, plays) {
    if (this.playing) {
      this.playing.source.onended = null;
      this.playing.source.stop();
    }
    this.playing = undefined;
    this.from = position;
    if (plays) {
      this.context ??= new AudioContext({ sampleRate: this.track.rate });
      this.playing = { source: this.startSource(this.context), since: this.context.currentTime };
      this.playing.source.onended = () => this.go(0, false);
    }
    part(this.figure, ".play", HTMLElement).textContent = plays ? "Pause" : "Play";
    this.showPosition();
  }

  showPosition() {
    const { playing } = this;
    const position = this.position();
    this.slider.valueAsNumber = position;
    this.figure.style.setProperty("--played", String(position / this.buffer.duration));
    part(this.figure, ".time", HTMLElement).textContent =
      `${clockTime(position)} / ${clockTime(this.buffer.duration)}`;
    if (playing) requestAnimationFrame(() => playing === this.playing && this.showPosition());
  }

  /** The wave is a mask, so that the style sheet colours it. */
  drawWave() {
    const wave = part(this.figure, ".peaks", HTMLElement);
    const samples = this.buffer.getChannelData(0);
    const bars = Math.floor(wave.clientWidth / 3);
    let path = "";
    for (let bar = 0; bar < bars; bar++) {
      let peak = 0.01;
      const end = Math.floor(((bar + 1) * samples.length) / bars);
      for (let i = Math.floor((bar * samples.length) / bars); i < end; i++)
        peak = Math.max(peak, Math.abs(samples[i]));
      path += `M${3 * bar} ${-peak}h2v${2 * peak}h-2z`;
    }
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 -1 ${3 * bars} 2" preserveAspectRatio="none"><path d="${path}"/></svg>`;
    wave.style.maskImage = `url("data:image/svg+xml,${encodeURIComponent(svg)}")`;
  }
}

/** @param {HTMLElement} figure @returns {Promise<Player | undefined>} */
async function openTrack(figure) {
  /** @type {Track} */
  const track = JSON.parse(figure.dataset.track ?? "");
  try {
    /** @type {HTMLScriptElement & {pieces?: string[]}} */
    const script = await loadScript(track.file);
    const file = new Blob(script.pieces?.map(fromBase64), { type: track.type });
    script.remove();
    Object.assign(part(figure, ".save", HTMLElement), {
      href: URL.createObjectURL(file),
      download: `${PAGE.dataset.stem}.${track.type.split("/")[1]}`,
      hidden: false,
    });
    const decoder = new OfflineAudioContext(1, 1, track.rate);
    return new Player(figure, track, await decoder.decodeAudioData(await file.arrayBuffer()));
  } catch (fault) {
    part(figure, ".time", HTMLElement).textContent = `This cannot be played here. ${fault}`;
  }
}

const players = [...document.querySelectorAll("figure")].filter((figure) => figure.matches(".sound")).map(openTrack);
