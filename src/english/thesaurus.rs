//! Words that mean what the lexicon has a word for only some of the time, or that are too rare to earn a place in it.
//!
//! They are read so only where no rule could place them, so `bin` stays a folder and `spare` a thing to look for.

use super::Concept;

/// What to read, and the phrases that may mean it. A hyphen joins the words of a key.
pub const SYNONYMS: &[(&str, Concept)] = &[
    // Actions.
    (
        "show",
        "showing/viewing/reading/shout/recite/echo/draw/expose/peep/browse/preview, \
        im/am after, would like, interested in, curious/care about, catch me up on, let me have, walk/take me through, point me to/at, \
        hand/bring/pass me, read/shout back, run down of, rundown/overview/inventory of, eyeball/skim/examine",
    ),
    (
        "find",
        "spot/discover/detect/seek/finding/searching/hunting/uncover/flag, sniff/root/seek/smoke out, \
        trawl/comb/rummage/sift through/for?, round up, whereabouts of?, cant/cannot find/locate, lost/misplaced",
    ),
    ("extract", "fish/harvest/scrape/isolate/pluck/yank/parse/collect/gather"),
    (
        "delete",
        "bin/junk/axe/chuck/dump/lose/kill/discard/scrap the/all/every/any/those, obliterate/annihilate/vaporize, \
        dispose of, kill off, chuck/weed out, chuck away, sweep away/up/out",
    ),
    ("compress", "squeeze/squish/crunch/deflate"),
    ("unpack", "inflate/explode/unbundle/unwrap/unroll"),
    ("move", "drag/migrate/tuck/park/haul, file away"),
    ("copy", "mirror, keep/make/save/create spare copy? of"),
    ("rename", "retitle/relabel"),
    ("create", "scaffold/prepare, knock up/together, rustle up"),
    ("count", "counting/totting, tot/tally up, quantity of, headcount"),
    ("sort", "organize/organise/organized/organised/reorder/reordered"),
    ("follow", "keep showing/displaying/reading/following/streaming, keep up with, following"),
    ("join", "squash/glue/flatten/smush/collapse/string together?"),
    ("compare", "contrast, spot difference+"),
    ("contains", "features/involves/carries/cites/discusses, talks/speaks of"),
    ("modified", "work/worked/working on, fiddled/tinkered/played with, tweaked/revised/amended"),
    ("appears", "crop+/pop+ up, figures/features in"),
    // Things.
    ("files", "documents"),
    ("file", "document"),
    ("folder-called", "place/spot called/named"),
    ("here", "this thing/place/lot, these parts, round here, in this location/spot"),
    ("csv", "spreadsheet+"),
    ("video-files", "video/clips/recordings/films/footage"),
    ("image-files", "image/picture/photo/photographs/graphics/snaps"),
    ("checksum", "fingerprint+/thumbprint"),
    ("extension", "ending/suffix"),
    ("extensions", "endings/suffixes"),
    ("headers", "column headings/titles/labels"),
    ("biggest-things", "space/disk hogs/hoggers/eaters/wasters"),
    ("size", "weight/heft/bulk"),
    ("uncompressed-size", "compression ratio/rate"),
    (
        "how-big",
        "how much space? would deleting/removing, how much space? would i save/free/gain by deleting/removing/dropping",
    ),
    ("everything", "every path, all paths"),
    ("config-files", "configs"),
    ("running", "alive"),
    ("temporary", "temp/throwaway/disposable"),
    ("anyone", "anybody/somebody/someone"),
    ("others", "other people/users/accounts/folks"),
    ("commits", "saves/snapshots/checkpoints"),
    // Qualities.
    ("alphabetically", "alphabetical/alphabetic/lexicographically/lexicographic/alpha"),
    ("formatted", "easier/easy on eye+, easier to read, legible/legibly/tidily/neatly/prettily"),
    ("aligned", "line/lined/lining up"),
    ("largest", "bulkiest/chunkiest/weightiest/beefiest"),
    ("top-level", "at top of, outermost"),
];

/// Words that only colour a request.
pub const IDLE: Concept = "totally/literally/honestly/seriously/obviously/definitely/certainly/absolutely/frankly/\
    properly/damn/darn/bloody/mate/dude/buddy/hopefully/ideally/preferably/urgently/straightaway/anyhow/somehow/\
    kinda/sorta/yeah/yep/tho/though/btw/fyi/ty/tia/hiya/howdy/whoops/argh/shall, \
    for moment/bit/while/sec, right/straight away, real fast, super quick, if you please, from now on";

/// Words that cannot narrow what is shown, though they might matter to an order.
pub const IDLE_IN_QUESTIONS: Concept = "itself/themselves/hardcoded/around/about/resulting/roughly/approximately/various/\
    proper/nice/lovely/pesky/annoying/stupid/silly/respective/corresponding/existing/overall/altogether/sitting/\
    lying/kicking/lurking/hiding/living/floating/hanging/knocking/back/gotten/getting/wondering/\
    wonder/curious/possibly/might/people/somewhere, did/have i/we write/written/type/typed, there should/must be, and print/show result+, \
    when/while showing/printing/displaying/viewing/reading, happen/happens to, going on, left over/behind, \
    on my end, at present, these days, as of now, so far, in total, in general, in there, free up";
