package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

// tab is a tab of a Chromium that belongs to one test. Any error in its console fails the test.
type tab struct {
	t   *testing.T
	ctx context.Context
	url string
	// kill, in a browser's first tab, ends its process and waits for that.
	kill func()
}

func openBrowser(t *testing.T, url string, more ...chromedp.ExecAllocatorOption) *tab {
	stack.SkipIfShort(t, "needs Chromium")
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.DisableGPU, chromedp.WindowSize(1000, 800), chromedp.StartTimeout(e2e.Timeout),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.Flag("accept-lang", "en-GB"))
	if path, err := exec.LookPath("chromium"); err == nil { // or else chromedp looks for Chrome
		options = append(options, chromedp.ExecPath(path))
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*e2e.Timeout)
	t.Cleanup(cancel)
	ctx, release := chromedp.NewExecAllocator(ctx, append(options, more...)...)
	t.Cleanup(release)
	b := openTab(ctx, t, url)
	b.kill = release
	return b
}

// newTab opens another tab of the same browser at a path.
func (b *tab) newTab(path string) *tab {
	opened := openTab(b.ctx, b.t, b.url)
	opened.visit(path)
	return opened
}

// openTab accepts every dialog that a page opens, such as whether to leave it.
func openTab(parent context.Context, t *testing.T, url string) *tab {
	ctx, _ := chromedp.NewContext(parent)
	dialogs := chromedp.Events(ctx, page.JavascriptDialogOpening)
	go func() {
		for _, err := range dialogs {
			if err != nil {
				return
			}
			_, _ = chromedp.Call(ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true})
		}
	}()
	console, read := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(read)
		for message, err := range console {
			if err != nil {
				return
			}
			// Chromium logs every failed request. Tests expect some for pages and API calls, but never for a static file.
			refusal := message.Source == "network" && !strings.Contains(message.URL, "/static/")
			if !refusal && (message.IsException() || message.Type == "error" || message.Source == "security") {
				t.Errorf("in the console: %s", message)
			}
		}
	}()
	t.Cleanup(func() {
		_ = chromedp.Cancel(ctx)
		<-read
	})
	b := &tab{t: t, ctx: ctx, url: url}
	b.do()
	b.onEachLoad(lastingToasts)
	return b
}

// lastingToasts stops the two timers that take a message away, which could be before a slow test has looked.
const lastingToasts = `{
	const later = setTimeout;
	globalThis.setTimeout = (work, ms) => ms === 4000 || ms === 10_000 ? 0 : later(work, ms);
}`

// onEachLoad runs a script before those of every page that the tab loads from now on.
func (b *tab) onEachLoad(script string) {
	_, err := chromedp.Call(b.ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script})
	require.NoError(b.t, err)
}

// browse opens a browser, and signs the user in by the form.
func browse(c e2e.Client) *tab {
	b := openBrowser(c.T, c.URL)
	b.visit("/login")
	b.signIn(c.Account, e2e.Password)
	return b
}

func (b *tab) signIn(login, password string) int {
	b.t.Helper()
	b.fill("[name=userAccount]", login)
	b.fill("[name=userPassword]", password)
	return b.follow("main .primary")
}

// signOutElsewhere signs out as another tab would, without loading a page.
func (b *tab) signOutElsewhere() {
	b.t.Helper()
	b.run(`fetch("/api/user/logout", {method: "POST"})`)
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	require.NoError(b.t, chromedp.Do(b.ctx, steps...))
}

func (b *tab) load(step chromedp.Action[chromedp.Void]) (status int) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, e2e.Timeout)
	defer cancel()
	response, err := chromedp.RunResponse(ctx, step)
	require.NoError(b.t, err)
	return int(response.Status)
}

func (b *tab) visit(path string) (status int) {
	b.t.Helper()
	return b.load(chromedp.Navigate(b.url + path))
}

// follow clicks on something that loads a page.
func (b *tab) follow(selector string) (status int) {
	b.t.Helper()
	b.activate()
	return b.load(chromedp.Click(chromedp.CSS(selector)))
}

func (b *tab) click(selector string) {
	b.t.Helper()
	b.activate()
	ctx, cancel := context.WithTimeout(b.ctx, e2e.Timeout)
	defer cancel()
	require.NoError(b.t, chromedp.Do(ctx, chromedp.Click(chromedp.CSS(selector))), "clicking on %s", selector)
}

// activate brings the tab to the front. One in the background is slow to take a click.
func (b *tab) activate() {
	_, err := chromedp.Call(b.ctx, page.BringToFront, cdp.Empty{})
	require.NoError(b.t, err)
}

func (b *tab) reload() (status int) {
	b.t.Helper()
	return b.load(chromedp.Reload())
}

// fill replaces a field's text, as pasting does.
func (b *tab) fill(selector, text string) {
	b.t.Helper()
	quoted, _ := json.Marshal(text)
	b.run(fmt.Sprintf(`{const field = document.querySelector(%q); field.value = %s; field.dispatchEvent(new Event("input", {bubbles: true}))}`,
		selector, quoted))
}

// press types keys into a field.
func (b *tab) press(selector, keys string) {
	b.t.Helper()
	b.do(chromedp.SendKeys(chromedp.CSS(selector), keys))
}

// choose picks files, or a folder, for a file field.
func (b *tab) choose(selector string, paths ...string) {
	b.t.Helper()
	b.do(chromedp.SetUploadFiles(chromedp.CSS(selector), paths))
	b.awaitValue(fmt.Sprintf(`!document.querySelector(%[1]q).webkitdirectory || document.querySelector(%[1]q).files.length > 0`, selector), "true")
}

// download clicks on a link, and returns the path of the file that the browser saves.
func (b *tab) download(selector, name string) string {
	b.t.Helper()
	folder := b.t.TempDir()
	_, err := chromedp.Call(b.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder})
	require.NoError(b.t, err)
	b.click(selector)
	path := filepath.Join(folder, name)
	e2e.Eventually(b.t, func(c *assert.CollectT) { // the file has another name, or is empty, until it is whole
		saved, err := os.Stat(path)
		require.NoError(c, err)
		assert.NotZero(c, saved.Size())
	})
	return path
}

func (b *tab) run(script string) {
	b.t.Helper()
	b.do(chromedp.Evaluate[chromedp.Void](script, chromedp.EvalAwaitPromise))
}

// awaitValue waits until an expression has a value, written as a string.
func (b *tab) awaitValue(expression, want string) {
	b.t.Helper()
	e2e.Eventually(b.t, func(c *assert.CollectT) {
		got, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
		require.NoError(c, err)
		assert.Equal(c, want, got, expression)
	})
}

// shows waits until the visible elements that a selector finds read as given.
func (b *tab) shows(selector string, texts ...string) {
	b.t.Helper()
	b.awaitValue(fmt.Sprintf(`[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => "‹" + e.textContent.trim()).join("")`, selector),
		strings.Join(append([]string{""}, texts...), "‹"))
}

// inView waits until the top of an element is on the screen.
func (b *tab) inView(selector string) {
	b.t.Helper()
	b.awaitValue(fmt.Sprintf(`(({top}) => top >= 0 && top < innerHeight)(document.querySelector(%q).getBoundingClientRect())`, selector), "true")
}

// movesNothing checks that the page's first thumb is where it was before something happened.
func (b *tab) movesNothing(happen func()) {
	b.t.Helper()
	const top = `document.querySelector(".thumb").getBoundingClientRect().top`
	b.run("window.topBefore = " + top)
	happen()
	b.awaitValue(top+" - topBefore", "0")
}

func (b *tab) isAt(path string) {
	b.t.Helper()
	b.awaitValue("location.pathname", path)
}

// showsThumb waits until the page's first thumb is in this state.
func (b *tab) showsThumb(on bool, count int) {
	b.t.Helper()
	b.awaitValue(`[document.querySelector(".thumb").ariaPressed, document.querySelector(".count").textContent]`, fmt.Sprintf("%t,%d", on, count))
}

func (b *tab) html() string {
	html, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("document.documentElement.outerHTML"))
	require.NoError(b.t, err)
	return html
}

func (b *tab) disableScripts() {
	_, err := chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	require.NoError(b.t, err)
}

func (b *tab) setLanguage(language string) {
	_, err := chromedp.Call(b.ctx, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: "Mozilla/5.0", AcceptLanguage: language})
	require.NoError(b.t, err)
}
