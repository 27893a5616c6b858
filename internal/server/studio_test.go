package server_test

import (
	"archive/zip"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tenon/tenon/internal/server"
)

const (
	markup = `<img src=x onerror=alert(1)>`
	// copyID is what the editor makes of that name.
	copyID   = "imgSrcXOnerrorAlert1"
	rights   = "I have the right to use these files in my games"
	stageBox = `document.querySelector(".surface")`
)

func TestAComponentLivesItsWholeLifeInTheStudio(t *testing.T) {
	v := signedInVisitor(t)
	coin := exampleCoin().edited("Gold Coin", markup)
	coin = coin.withScript("coin.ts", strings.Replace(coin.script["source"], "this.phase = ctx.random();", `ctx.on("fail", () => { throw new Error("<b>boom"); });`, 1))
	v.uploadWithAMistake(coin)
	v.placeTwoAndOverrideOne()
	v.updateAndUndo(coin.edited(`"field": "visible", "label": "Halo"`, `"field": "alpha"`))
	v.detachAndPlay()
	v.publishAndDelete()
}

func (v visitor) uploadWithAMistake(coin parcel) {
	v.press("Asset library")
	v.sees("No components yet")
	v.press("Upload asset")
	v.sees("Drop the package here")
	v.page.Choose(v.zip(coin.withFile("notes.txt", "").withScript("coin.ts", "const n: string = 1;\n"+coin.script["source"]).compressed()))
	v.sees(markup, "✓ glow.png", "Script: coin.ts", "left out: notes.txt")
	v.equal("the button before the tick", v.page.Eval(named("Add to library")), "null")
	v.press(rights, "Add to library")
	v.sees("coin.ts:1:7 Type 'number' is not assignable")
	v.review("a refused upload")
	v.page.Choose(v.file("coin.ts", coin.script["source"]))
	v.until(`!document.querySelector("[role=alert]")`)
	v.press("Add to library")
	v.sees(markup + " v1 is in your library")
	v.press("Preview it")
	v.sees(markup, "What a copy can change", "halo.visible", "coin.atlas", "The first version")
	v.review("the preview")
	v.press("Close")
	v.sees("Component · v1 Script")
	v.review("the library")
	v.fill("Search components", "ONERR")
	v.sees(markup)
	v.page.Type("z")
	v.sees("No component's name has")
}

func (v visitor) placeTwoAndOverrideOne() {
	v.press("Projects", "New project")
	v.fill("Name", "Toss\r")
	v.sees("This scene is empty")
	v.press("+ Add", "Component")
	v.sees("Add a component")
	v.press("Add " + markup)
	v.holds("Id", copyID)
	v.fill("Position x", "200\r")
	v.press("Add " + markup)
	v.holds("Id", copyID+"_2")
	v.press("Halo", "Reset Halo")
	v.until(named("Halo") + ".checked")
	v.press("Halo")
	v.sees("CMP JS v1", "Reset")
	v.press("View script")
	v.until(`document.querySelector("textarea.code")?.value.includes("spinMs")`)
	v.review("the script")
	v.press("Close")
	v.saved()
}

func (v visitor) updateAndUndo(next parcel) {
	editor := v.page.Eval("location.hash")
	v.goTo("upload")
	v.sees("Drop the package here")
	v.page.Choose(v.zip(next.compressed()))
	v.sees("becomes its next version, v2", `"halo.visible" is no longer exposed`, "copy "+copyID+"_2")
	v.review("what a new version changes")
	v.press(rights, "Upload new version", "Preview it")
	v.sees("Versions", `"halo.visible" is no longer exposed`, `"halo.alpha" is now exposed`)
	v.page.Eval("location.hash = " + editor)
	v.press(copyID + "_2")
	v.sees("↑v2", "Update available (v1 → v2)")
	v.review("the editor")
	v.press("Update every copy to v2")
	v.sees("2 copies", copyID+"_2 halo.visible false")
	v.review("the update")
	v.press("Update")
	v.sees("CMP JS v2", "Halo alpha")
	v.press("Undo")
	v.sees("CMP JS v1", "Reset")
}

func (v visitor) detachAndPlay() {
	v.press("Detach…")
	v.sees("Its script will no longer run")
	v.press("Detach", "halo")
	v.until(named("Visible") + "?.checked === false")
	v.press("Play")
	v.fill("Event", "coin:spin\r")
	v.sees(`score:add {"points":10}`)
	v.fill("Event", "fail\r")
	v.sees("coin.ts:11:", "<b>boom", "1 error")
	v.review("play")
	for _, complaint := range v.page.Complaints() {
		if !strings.Contains(complaint, "status of 422") { // That is the refused upload.
			v.Errorf("the console has: %s", complaint)
		}
	}
}

func (v visitor) publishAndDelete() {
	editor := v.page.Eval("location.hash")
	v.press("Edit", copyID)
	v.press("Builds", "Build for stage", "Publish…", "Publish")
	v.sees("Build 1 is live")
	var live string
	v.page.Decode(named("The live link")+".value", &live)
	v.page.Open(live)
	v.page.Await("window.tenon")
	v.page.Eval(`tenon.emit("fail").then(() => tenon.step())`)
	v.page.Await(`performance.getEntriesByType("resource").some((r) => r.initiatorType === "fetch" && !/game.json|assets/.test(r.name))`)
	v.page.Open(v.origin + "/" + strings.Trim(editor, `"`))
	v.press(copyID, "Remove", "Builds")
	v.sees("1 Live " + markup + " v1 coin.ts:11:")
	v.review("builds")
	v.saved()
	v.press("Asset library", markup, "Delete component…")
	v.sees("Toss live with it")
	v.press("Delete")
	v.until(`document.querySelector("[role=alert]")?.innerText.includes("Toss")`)
	v.review("a refused delete")
	v.press("Toss", "Builds", "Unpublish…", "Unpublish")
	v.sees("Not published")
	v.press("Asset library", markup, "Delete component…", "Delete")
	v.sees("No components yet")
	v.press("Projects")
	v.sees("Toss")
	v.review("projects")
}

func TestTheFirstAccountIsMadeAndRunInTheStudio(t *testing.T) {
	v := newVisitor(t)
	v.page.Open(server.JoinURL(v.origin, must(v.library.Accounts.SetUpCode(v.Context()))))
	v.fill("Name", "mira\tshort\r")
	v.sees("from 8 to 256")
	v.review("set-up")
	v.page.Type(password + "\r")
	v.press("API tokens", "New token")
	v.fill("What it is for", markup+"\r")
	v.sees("Copy this token now", markup)
	v.review("tokens")
	var token, invitation string
	v.page.Decode(named("The new token")+".value", &token)
	v.with("Authorization", "Bearer "+token).get("/api/session").is(200)
	v.press("Revoke…", "Revoke")
	v.sees("No tokens yet")
	v.with("Authorization", "Bearer "+token).get("/api/session").is(401)
	v.press("Team", "Invite someone")
	v.until(named("The invitation"))
	v.page.Decode(named("The invitation")+".value", &invitation)
	v.page.Open(invitation)
	v.fill("Name", "theo\t"+password+"\r")
	v.press("Sign out")
	v.page.Await(`document.body.innerText.includes("Sign in to Tenon")`)
	v.review("sign-in")
	v.fill("Name", "mira\tshort"+password+"\r")
	v.press("Team")
	v.sees("theo Member")
	v.review("the team")
	v.press("Remove…", "Remove")
	v.until(`!document.body.innerText.includes("theo")`)
	v.press("Change password…")
	v.fill("Current password, if you have one", "short"+password+"\tanother password\r")
	v.until(`!document.querySelector("dialog")`)
	v.do("POST", "/api/session", object{"name": "mira", "password": "another password"}).is(200)
}

func TestAnUploadSaysWhatIsMissingAndWhyAZipIsRefused(t *testing.T) {
	v := signedInVisitor(t)
	v.goTo("upload")
	v.sees("Drop the package here")
	for want, file := range map[string]string{
		"points outside the package":  v.zip(map[string]string{"component.json": "{}", "../up.png": ""}),
		`two files are named "a.png"`: v.zip(map[string]string{"component.json": "{}", "a.png": "", "old/a.png": ""}),
		"password-protected":          v.claimingZip(zip.FileHeader{Name: "component.json", Flags: 1}),
		"more than 512 MB":            v.claimingZip(zip.FileHeader{Name: "component.json", Method: zip.Deflate, UncompressedSize64: 513 << 20}),
		"compressed by Deflate64":     v.claimingZip(zip.FileHeader{Name: "component.json", Method: 9}),
		"only a .zip":                 v.file("coin.7z", "7z"),
		"not a zip file":              v.file("half.zip", "PK\x03\x04"),
	} {
		v.page.Choose(file)
		v.sees(want)
	}
	v.page.Choose(v.file("component.json", "{\n  \"name\": }"))
	v.sees("component.json:2:11")
	v.page.Choose(v.file("component.json", "\ufeff"+lamp("Lamp", 1).manifest))
	v.sees("✕ light.png is missing", "No script")
	v.page.Choose(v.file("light.png", picture(1)))
	v.press(rights, "Add to library")
	v.sees("Lamp v1 is in your library")
	v.review("a finished upload")
	v.press("Upload another")
	v.sees("Drop the package here")
	// As Windows and macOS write them: backslashes, UTF-16, and accents that are decomposed and not marked as UTF-8.
	manifest := must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(lamp("Lamp", 1).edited("light.png", "lumi\u00e8re.png").manifest))
	v.page.Choose(v.zip(map[string]string{`lamp\component.json`: manifest, "lamp\\lumie\u0300re.png": picture(1), `lamp\Thumbs.db`: "?"}))
	v.press(rights, "Upload new version")
	v.sees("Lamp v2 is in your library")
	v.press("Upload another")
	v.sees("Drop the package here")
	// Explorer writes names in the system's code page.
	v.page.Choose(v.zip(map[string]string{"component.json": manifest, "lumi\x8are.png": picture(2)}))
	v.press(rights, "Upload new version")
	v.sees("Lamp v3 is in your library")
	v.press("Upload another")
	v.sees("Drop the package here")
	coin := exampleCoin()
	v.page.Choose(v.zip(coin.withFile("coin.json", strings.Replace(coin.files["coin.json"], "4.2.43", "3.8.99", 1)).compressed()))
	v.press(rights, "Add to library")
	v.sees("Gold Coin v1 is in your library", "warning coin.json:2:26 this export is for Spine 3.8.99")
}

func TestEachDragOnTheStageIsOneStepToUndo(t *testing.T) {
	v := signedInVisitor(t)
	project := v.openLamps()
	v.fill("Scale x", "25\t25\r")
	x, y := v.middleOf(`document.querySelector(".handles polygon")`)
	v.page.Click(x-200, y-100)
	v.until(`!document.querySelector(".handles")`)
	v.page.Drag(x, y, 66, 0)
	v.holds("Position x", "580")
	x, y = v.middleOf(`document.querySelector(".handles rect:last-of-type")`)
	v.page.Drag(x, y, 0, 66)
	v.until(named("Scale x") + ".value > 45")
	x, y = v.middleOf(`document.querySelector(".handles circle")`)
	v.page.Drag(x, y, 80, 20)
	v.until(named("Rotation") + ".value > 10")
	v.saved()
	v.get(project).is(200, `"x":580`)
	const drawn = `new Promise(requestAnimationFrame).then(() => document.querySelector(".surface canvas").toDataURL())`
	inParts := v.page.Eval(drawn)
	v.press("Fit")
	v.equal("drawing in parts gives the whole picture", v.page.Eval(drawn) == inParts, true)
	v.press("Undo", "Undo", "Undo")
	v.holds("Position x", "480")
	v.holds("Scale x", "25")
	v.press("Redo")
	v.holds("Position x", "580")
	v.holds("Rotation", "0")
	v.equal("the picture is as before undoing", v.page.Eval(drawn) == inParts, false)
	v.page.Click(v.middleOf(`document.querySelector(".handles polygon")`))
	v.page.Type("\u0301") // The down arrow.
	v.saved()
	v.get(project).is(200, `"y":271`)
	v.fill("Name", "Typed")
	v.page.Click(x-300, y)
	v.sees("Typed CMP")
	x, y = v.middleOf(stageBox)
	v.page.Drag(x-200, y, 50, 0)
	v.press("Zoom in")
	v.sees("83%")
	v.page.Click(v.middleOf(`document.querySelector("[aria-level='2'] .twist")`))
	v.until(`document.querySelector("[role=treeitem][aria-disabled=true]")?.innerText.includes("bulb")`)
	v.press("bulb")
	v.holds("Name", "Lamps")
}

func TestACardIsDroppedIntoTheSelectedGroupOrSlot(t *testing.T) {
	v := signedInVisitor(t)
	v.publish(exampleCoin())
	project := v.openLamps()
	v.press("+ Add", "Group")
	v.holds("Id", "group")
	v.page.Eval(`(dataTransfer => {
		const { x, y, width, height } = ` + stageBox + `.getBoundingClientRect();
		document.querySelector("li.card").dispatchEvent(new DragEvent("dragstart", { dataTransfer }));
		` + stageBox + `.dispatchEvent(new DragEvent("drop", { dataTransfer, clientX: x + width / 2 + 66, clientY: y + height / 2 }));
	})(new DataTransfer())`)
	v.holds("Id", "goldCoin")
	v.holds("Position x", "100")
	v.press("Detach…", "Detach", "disc")
	v.until(`document.querySelector("[aria-selected=true][aria-expanded=false]")`)
	v.page.Type("\u0303\u0301") // The right arrow opens the row, and the down arrow goes to its first slot.
	v.sees("What you add now goes into the slot")
	v.press("Add Lamp")
	v.holds("Id", "lamp_2")
	v.sees("lamp_2 CMP")
	v.saved()
	v.get(project).is(200, `"slots":{`)
	v.review("a Spine slot")
	v.publish(lamp("Lamp", 2))
	v.page.Eval(`dispatchEvent(new Event("focus"))`)
	v.sees("↑v2")
}

func TestNoEditIsLostToALostConnectionAConflictOrARefusal(t *testing.T) {
	v := signedInVisitor(t)
	project := v.openLamps()
	v.mute.Store(true)
	v.fill("Position x", "11\t22\r")
	v.sees("The connection is lost", "2 edits", "Not saved")
	v.review("a lost connection")
	v.page.Eval(`onbeforeunload = null`) // As if the warning had been waved away.
	v.page.Open(v.origin + "/?again#" + strings.TrimPrefix(project, "/api"))
	v.holds("Name", "Lamps")
	v.press("lamp")
	v.holds("Position y", "22")
	v.mute.Store(false)
	v.saved()
	revision := read[struct{ Revision int }](v.get(project).is(200, `"x":11`, `"y":22`)).Revision
	v.do("POST", project+"/edits", object{"revision": revision, "operations": []object{{"op": "set", "field": "name", "value": "Theirs"}}}).is(200)
	v.fill("Rotation", "33\r")
	v.sees("changed somewhere else")
	v.review("a conflict")
	v.press("Apply mine on top")
	v.saved()
	v.get(project).is(200, `"rotationDeg":33`, "Theirs")
	v.fill("Id", "a.b\r")
	v.sees("an id cannot hold a dot")
	v.holds("Id", "lamp")
}

func TestOnlyADemoTakesALinkThatSignsIn(t *testing.T) {
	mira := newWorld(t, embeddedStore(t), 1).newUser("mira", "")
	mira.nobody().do("POST", "/api/studio/session", object{"code": strings.TrimPrefix(mira.header.Get("Authorization"), "Bearer ")}).is(404)
}

func TestPlainObjectsScenesAndTheGameAreEditedThroughTheirForms(t *testing.T) {
	v := signedInVisitor(t)
	v.publish(parcel{manifest: `{"name": "Key", "root": {"type": "container", "id": "key", "children": [{"type": "button", "id": "cap", "onClick": {"event": "a"}}]},
		"exposed": [{"objectId": "cap", "field": "onClick", "label": "On press"}, {"objectId": "cap", "field": "style.color"}, {"objectId": "cap", "field": "size"}]}`})
	project := v.openLamps()
	v.press("Add Key")
	v.fill("Event", "b\t{\"n\": 1}\r")
	v.fill("Cap color", "#ff0000\r")
	v.press("Set cap size")
	v.fill("Cap size width", "120\t40\r")
	v.fill("Action", "next\r")
	v.sees(`the game has no action "next"`)
	v.review("exposed fields of each kind")
	v.press("+ Add")
	v.review("the menu")
	v.press("Text")
	v.holds("Id", "text")
	v.fill("Text", markup+"\r")
	v.fill("Rotation", "1,5\r")
	v.holds("Rotation", "1.5")
	v.fill("Font size", "40\r")
	v.fill("Id", "title\r")
	v.sees("title")
	v.review("a text's properties")
	v.holds("Text", markup)
	v.press("+ Add", "Scene")
	v.holds("Id", "scene")
	v.press("main")
	v.page.Eval(`(dataTransfer => {
		` + named("title") + `.dispatchEvent(new DragEvent("dragstart", { dataTransfer }));
		` + named("scene") + `.dispatchEvent(new DragEvent("drop", { dataTransfer }));
	})(new DataTransfer())`)
	v.until("!" + named("title"))
	v.page.Type("\u001b")
	v.fill("Actions", `{"next": [{"do": "goTo", "scene": "sceen"}]}`+"\r")
	v.sees(`did you mean "scene"`)
	v.holds("Actions", `{"next": [{"do": "goTo", "scene": "sceen"}]}`)
	v.fill("Actions", `{"next": [{"do": "goTo", "scene": "scene"}]}`+"\r")
	v.saved()
	v.review("the game's properties")
	v.get(project).is(200, `"event":"b","payload":{"n":1}`, `"cap.style.color":"#ff0000"`, `"cap.size":{"width":120,"height":40}`,
		`{"id":"scene","children":[{"type":"text","id":"title"`, `"fontSize":40`, `"do":"goTo"`)
}

func TestABuildIsRolledBackAndDeletedInTheStudio(t *testing.T) {
	v := signedInVisitor(t)
	v.openLamps()
	v.press("Builds", "Build for stage", "Publish…", "Publish")
	v.sees("Build 1 is live")
	v.press("Edit", "Visible", "Builds", "Build for stage", "Publish…", "Publish")
	v.sees("Build 2 is live")
	v.press("Roll back…", "Roll back")
	v.sees("Build 1 is live")
	v.press("Delete…", "Delete")
	v.until(`!document.body.innerText.toLowerCase().includes("build 2")`)
	v.press("Projects")
	v.sees("Lamps Live")
	v.press("Delete…", "Delete")
	v.sees("No projects yet")
}
