//! The words that several rules share, by meaning. [`Concept`] gives the notation.
//! Words that only one rule or slot uses stand beside it.

use super::Concept;

macro_rules! lexicon {
    ($($(#[$doc:meta])* $name:ident = $phrases:literal;)*) => {
        $($(#[$doc])* pub const $name: Concept = $phrases;)*
        pub const ALL: &[Concept] = &[$($name),*];
    };
}

lexicon! {
    // Words that carry no meaning of their own.
    ARTICLE = "the/a/an/any/my/our/your/its/their";
    DETERMINER = "the/a/an/any/all/every/my/our/this/that/these/those/its/their/your/some, all of";
    /// Politeness and throat-clearing before the request proper.
    OPENER = "please/pls/plz/hey/hi/ok/okay/so/now/just/quickly/kindly/lets/also/oops/ugh/hmm/um/yo/quick, \
        can/could/would/will you/u, can/could/may i/we, i/we want/need/wanna/have/gotta/forgot to, i wanna, \
        id like to, i would like to, im trying to, how do/can/would/should i/you/we, how to, help me to?, \
        go ahead and, let me/us, quick question, do you know, i wonder, any idea, time to, try to/and, \
        need/want to, i want/need you to, i lost/misplaced file/it, command to, whats command to, is there way to, \
        alright/well/actually/sorry/oh/ah, i was wondering if you could/can, would you mind, \
        is it possible to, do me favor/favour, any chance you/u could/can, remind me, i/we should/must, lemme, \
        gotta/wanna, id love/prefer to, i would love to, im/i wondering/wonder, i was wondering, im curious, \
        just out of interest/curiosity, out of interest/curiosity, itd be handy/nice/great/good/helpful to have?, \
        it would be handy/nice/great/good/helpful to have?, do you mind, are you able to, i cant remember/recall, \
        i forget/forgot, i dont know/remember, i just need/want to, good morning/afternoon, hello there, \
        excuse me, be so kind as to, how i/we can, is it possible for you to, would it be possible to, \
        would it be possible for you to, id appreciate it if you could, would you be able to, \
        i was hoping you could/would, i was hoping to, im looking/hoping/wanting to, \
        whats best/easiest/quickest way to, what is best/easiest/quickest way to, how do/would i go about, \
        i have no idea, go through";
    POLITE = "can/could/would/will you/u please/just/also?";
    FILLER = "the/a/an/all/any/every/my/our/this/that/these/those/there/theres/thats/some/its/their/it/them/they, \
        is/are/was/were/be/been/being/am/do/does/did/has/have/had/got/ive/im/i/me/we/us/you/weve/theyre, \
        of/in/into/on/at/for/from/to/across/with/and/also/just/only/too/ones/which/whose/as/then/inside/within, \
        please/pls/plz/thanks/thx/kindly/currently/actually/really/quickly/again/still/now/simply/ok, \
        thank you, right now, at moment, real quick, for me, if any, if possible, but only/just, as well, \
        nothing else, if you can, thats all/it, entire/whole, your/contained, according to, if you could/would, \
        if thats ok, for us, \
        very/both/already/basically/actual/quick/maybe/perhaps/probably/under/later/gonna/theyve/youve, \
        her/his/him/hers, while, along/together with, having, uh/um/erm";
    /// Words that add nothing to a question, though they might to an order.
    ASKING = "if/whether/can/could/would/will/exactly/precisely/even/ever/yet/up/out/exist+/available/\
        present/listed/shown/\
        stored/found/happen/happens/anyway/handy, so far, look+ like, open up, straight/directly, whether or not, \
        idea of";
    /// Remarks about the user's reasons.
    ASIDE = "i/we dont need/want it/them/that/those/these anymore?, i/we no longer need it/them, \
        to free/save/reclaim up? some? disk? space, im done with it/them, i dont need it/them any more, \
        its/theyre junk/useless/huge/obsolete/stale, i forgot/forget, i cant remember, not sure, \
        im curious, out of curiosity, by mistake/accident, i messed it? up, for now, for good, \
        lying/sitting/laying/floating/hanging around, i cant find it, just in case, on disk, \
        without prompting/asking, without confirmation, no questions asked, one after other/another, \
        if there is/are any/one, whatever it is, or whatever/something, i guess/think, asap/lol, at once, \
        in one go/command, along with match+, and match/line itself, can/must go, just/only one, \
        that will do, counting everything, not even me, at all, \
        from/on/in/at/via/using/with command line, \
        in/from/using/with/on bash/zsh/linux/unix/macos/ubuntu shell/system/terminal?, in/from shell/terminal, \
        using/with one/single command, in one liner, when finding/searching/listing/grepping, if so, \
        if thats okay/alright/possible, if you dont mind, \
        would be great/nice/fine/enough/good/perfect/helpful/handy, is/are enough/fine/plenty, will do, \
        if its not too much trouble, thanks lot/so much?, thanks in advance, cheers, much appreciated, \
        when you get chance/moment, no prompt/prompts/confirmation, to save/free up? some? room";
    /// What a result is wanted for.
    AUDIENCE = "for review/report/slide+/presentation/audit/meeting/ticket/class/homework/assignment/reference/\
        safekeeping/safety/tutor/teacher/boss/manager/colleague/coworker/client/support, for bug report";
    /// Everyday words that are never taken for a name or a pattern unless something introduces them.
    COMMON = "out/up/down/over/off/by/about/after/before/between/when/how/who/why/if/whether/or/but/than/\
        so/can/will/should/\
        would/could/more/most/less/least/many/much/few/both/either/same/other/another/new/old/next/previous/current/\
        one/once/twice/time/times/back/away/again/yet/ever/even/very/around/along/per/full/long/short/big/\
        small/large/left/\
        suid/sgid/setuid/setgid/md5sum/sha256sum";
    AND_THEN = "and/then/just/please/now/also/recursively/permanently/force/forcibly/forcefully";
    HERE = "here, right/in/under/from/below/around here, cwd, pwd, where i am, from here down, \
        this/current/currect/present/working/my/our folder/directory/dir/project/repo/repository/codebase/\
        tree tree?, \
        current/present working directory/dir/folder tree?, project/repo/repository/codebase/\
        workspace folder/directory/tree?, \
        under/across/throughout/below/around/through this/current/the/my entire/whole? folder/directory/\
        dir/project/repo/codebase tree?, \
        under current/present working? directory/folder/dir tree?, \
        this/current/present working? directory/folder/dir hierarchy/structure";
    MACHINE = "machine/system/box/computer/server/host/laptop/pc/mac/vm/thing/machines/computers/systems";
    /// Words that people join with a slash.
    PAIRED = "file+/folder+/directory+/dir+/symlink+/link+/and/or/read/write/execute/regular/normal/upper/\
        lower/ahead/behind";

    // Actions.
    SHOW = "show/shows/display/displays/print/prints/list/lists/view/see/get/gets/give/tell/output/report/check, \
        what/whats/whatre/which/want/need/know/grab/fetch/gimme/reveal/inspect, look/peek/glance at, \
        take/have look at, \
        print/spit/list/dump/pull/figure/work/find out, pull/bring/look up, list/listing of, id like, looking for, \
        find/finds, on/to screen/terminal/stdout/console, \
        return/returns/reports/outputs/gives/retrieve/obtain/determine/identify/enumerate/remind, stdout, \
        produce/compute/calculate";
    FIND = "find/finds/locate/search/searches/where/wheres, look/looking/search/hunt/scan/check for, \
        track/hunt down, dig up, located/stored/live/lives/exist/exists";
    SEARCH = "search/searches/grep/rg/scan/look/hunt/zgrep/filter, search/look/grep/scan through/in/inside";
    READ = "cat/read/open/dump/echo/content+/text, read out";
    COUNT = "count/counts/tally, how many, number/count/amount/num/no of, total number/count of?, count up";
    CREATE = "create/creates/make/makes/add/generate/new/mkdir/touch/start, set up, i/we? need/want new, \
        produce/establish, whip/spin up";
    DELETE = "delete/deletes/remove/removes/rm/del/erase/nuke/trash/purge/wipe/drop/zap/destroy/unlink/\
        ditch/rmdir/prune, \
        get rid of, throw away/out, clean/clear/wipe up/out/away, blow away, clean/clear, \
        eliminate/scrub/expunge/toss, throw out, do away with";
    COPY = "copy/copies/cp/duplicate/clone/replicate, make/create/save/put/keep/do/take/stick/\
        drop one? copy/duplicate of, copy over";
    MOVE = "move/moves/mv/bring/relocate/put/transfer/shift/stick/shove/chuck, move over";
    RENAME = "rename/renames, change name of, change filename of";
    REPLACE = "replace/replaces/substitute/swap/change/switch/rename/update/turn/convert/bump, swap out, \
        find/search and replace";
    SAVE = "save/saving/write/writing/store/dump/redirect/export/put/output/send/saved";
    SORT = "sort~/order~/rank~/arrange~/alphabetize~/alphabetise~, in order";

    // Things.
    FILE = "file+, regular/normal/plain/ordinary file+, regular/normal and regular/normal file+";
    FOLDER = "folder+/directory+/dir+/subfolder+/subdirectory+/subdir+, sub folder+/directory+/dir+";
    LINK = "symlink+/softlink+/link+/shortcut+, symbolic/soft/sym link+";
    TREE = "tree/hierarchy, directory/folder tree/hierarchy";
    ANYTHING = "everything/anything/stuff/things/item+/entries/whatever/whatevers/something/contents, \
        file+ and/or folder+/directory+/dir+/subdirectories/subfolders, folder+/directory+/dir+ and/or file+, \
        file+ and/or sub folder+/directory+";
    NAME = "name+/filename+/basename+, file/base/folder name+";
    LINE = "line+/row+/entry+/record+/message+, log line+/entry+/message+";
    WORD = "word+";
    CALL = "calls/statements/usages/invocations";
    CHARACTER = "character+/char+/letter+";
    COLUMN = "column+/col+/field+";
    HEADER = "header+/heading+, header/heading/title row/line, column/field name+/header+/heading+";
    SIZE = "size+, file size+, how big/large/heavy/huge, disk usage/space/use/consumption/footprint, space";
    PERMISSION = "permission+/perm+/mode/rights/access, access rights, permission/mode bits, file mode/permission+";
    PROCESS = "process+/proc+/program+/task+/app+/application+";
    VERSION = "version+/release";
    COMMIT = "commit+/checkin+/revision+";
    BRANCH = "branch+";
    CHANGES = "change+/edit+/modification+/work";

    // Relations.
    IN = "in/inside/within/under/underneath/below/beneath/from/across/throughout/of/at/through, \
        inside/out of, in/under and below/under, according to, in/under and/or below/under/beneath";
    TO = "to/into/in/inside/onto/under, over/in/up/back to/into, ->/=>";
    CALLED = "called/named/titled, with/by name of?, name/call it, name is/of, named as";
    NOT = "not/no/non/never/without/dont/doesnt/didnt/arent/isnt/wasnt/werent/havent/hasnt/cant/cannot/neither, \
        missing/lack~, do/does/did/is/are/was/were/have/has/can not, with no, but not/no/without, nobody has";
    EXCEPT = "except/excluding/exclude/excludes/skip/skipping/ignore/ignoring/omit/omitting/besides/minus/\
        outside/hide/hiding, \
        except for, apart/aside from, other than, outside of, leave/leaving/filter/filtering out, \
        not counting/including, dont count/include/search/show/touch, dont look/go/descend/recurse in/into/inside, \
        but skip/ignore/exclude/excluding, but leave out, with exception of, stay/staying out of";
    CONTAIN = "contain~/mention~/include~/match~/say~/reference~/use~, refer~ to, talk~ about";
    STARTING = "start~/begin~/prefix~ with/in/by, with prefix";
    ENDING = "end~/suffix~/finish~ with/in/on, with suffix";
    EACH = "each/per/every, for/in/of each/every, individually/separately/apiece, broken down by, grouped by";
    MODIFIED = "modif/modify~/change~/edit~/update~/touch~/alter~/written/saved, worked on, written to, \
        last modified/changed/edited/updated/touched, modification/modified/mod time+/date+, mtime, worked with, \
        messed with";

    // Qualities.
    LARGEST = "largest/biggest/heaviest/fattest/hugest, most space, most disk space?";
    SMALLEST = "smallest/tiniest/lightest";
    NEWEST = "newest/latest/freshest, most recent, most recently modified/changed/edited/updated/touched/\
        created/added?, \
        last modified/changed/edited/updated";
    OLDEST = "oldest/earliest/stalest, least recently modified/changed/edited/updated?, \
        modified/changed/edited/touched longest ago, longest ago";
    FIRST = "first/top/initial/opening/beginning/start/head";
    LAST = "last/final/bottom/end/tail/latest/newest, most recent";
    TOTAL = "total/sum/combined/altogether/overall/together/cumulative/aggregate, add/adds/sum/added/total up, \
        in total, grand total, all together";
    UNIQUE = "unique/distinct/different/uniq/dedupe/dedup/deduped/deduplicate/deduplicated/uniquely, \
        de dupe~/duplicate~, \
        without/no/remove/removing/drop/dropping/minus/ignoring/skip/skipping/strip/excluding duplicate+/\
        dupe+/dups/repeat+/repeated, \
        duplicates/dupes/repeats removed/dropped, each one? only? once, once each, get rid of duplicate+/dupe+, \
        once/if you ignore/remove/drop duplicates/repeats/dupes";
    DUPLICATE = "duplicate+/duplicated/dupe+/dups/repeated/repeat+/repeating, more than once, \
        multiple times, twice or more";
    EMPTY = "empty/blank, zero/0 byte+/length/size/sized, size zero/0 bytes?, nothing in/inside it/them, \
        no content+, completely/totally/entirely empty";
    HIDDEN = "hidden/dotfile+, dot file+";
    RECURSIVE = "recursively/recursive/anywhere/everywhere/somewhere/nested, at any/every/all depth+/level+, \
        including/include/incl/plus/and/with/in/into all/its? its/the? subfolder+/subdirectory+/subdir+ too?, \
        including/include/and/in all? sub folder+/directory+/dir+, \
        subfolders/subdirectories/subdirs included/too, and below/under/beneath/down it?, all way down, \
        however deep, no matter how deep, wherever they are, downwards/downward, \
        and everything below/under/beneath it?, whole tree, \
        in any/whatever/whichever folder/directory/subfolder/subdirectory, wherever it/they is/lives/live/sits, \
        wherever they might/may be";
    IGNORE_CASE = "case insensitive/insensitively/insensitivity, ignore/ignoring/ignores/any/either/\
        whatever letter? case, \
        regardless/irrespective of case/capitalization/capitalisation/casing, not case sensitive, in any case, \
        upper/uppercase or/and lower/lowercase case?, lower/lowercase or/and upper/uppercase case?, \
        upper case or/and lower case, case/capitalization/capitalisation doesnt matter, no matter case, \
        any/ignoring/ignore/whatever capitalization/capitalisation/casing, dont care about case, case ignored, \
        however its capitalized/capitalised, case insensitive search/match/matching, \
        in case insensitive way/manner/mode, without regard to/for case, disregarding case, caps or not, \
        capitals or not, in either case, no matter capitalization/capitalisation/casing, no case sensitive, \
        no matter upper/uppercase or? lower/lowercase";
    HUMAN = "human readable/friendly format/form/units/sizes?, readable/human/friendly/nice format/form/units/sizes, plain/normal/sensible units, \
        humanly/readable/nicely, human";
    DETAILS = "detail+/detailed/info/information/metadata/stats, long format/listing/form/list, \
        in detail, full details/info, \
        long list/listing format, long listing of";
    IN_PLACE = "in place, inplace, in file itself, overwrite/overwriting it/file/original, \
        edit/editing/modify/update file, \
        save/saving/write/writing it/result/changes/file? back, save it/file/result/changes, to/into/in same file, \
        and save, for real, save/write in/to/into same file, save/saving/write over it/original/file/itself";
    UNCHANGED = "without changing/modifying/editing/touching/saving/altering it/file/anything/original?, \
        dont change/modify/edit/touch/save/alter it/file/anything/original, \
        leave file/it/original alone/untouched/unchanged, \
        no need to save/change/modify/edit it/file/anything?, dont save it/anything?";
    KEEP_ORIGINAL = "keep/keeping/leave/leaving/preserve/preserving/retain original+/source/it/old/gz/\
        archive file+/one/copy? too/intact/alone/there/around?, \
        without/dont deleting/removing/delete/remove original+/it/source/gz file?, \
        keep/keeping compressed/uncompressed file/one/copy/version, \
        dont lose/delete/remove .gz/original/archive file?, keep/keeping/leave .gz file? too/around?, \
        keep/keeping both, hang/hold on/onto to? original/gz/archive/it, \
        i want original/gz/archive to stay/remain";
}

const EXTENSIONS: &str = "7z aac avi awk b64 bak bash bat bin bmp bz2 c cc cfg cjs class conf cpp crt cs css csv \
    dart db deb dll dmg doc docx ejs eml epub erl exe flac gif go gz h heic hpp hs htm html ico ini ipynb iso jar \
    java jpeg jpg js json jsonl jsp jsx kt lock log lua m4a md mjs mkv mov mp3 mp4 o obj odt ogg orig parquet pdf \
    pem php pid pl png ppt pptx proto ps1 psd py pyc pyo rar rb rej rpm rs rst rtf sass scala scss sh sql sqlite \
    svelte svg swift swp tar tex tf tgz tiff tmp toml ts tsv tsx ttf txt vue war wasm wav webm webp whl woff xls \
    xlsx xml xz yaml yml zip zsh zst";

/// The well-known file extension that a word such as `pdf` or `pdfs` names.
pub fn extension(word: &str) -> Option<&'static str> {
    let find = |word: &str| EXTENSIONS.split(' ').find(|&known| known == word);
    let word = Some(word).filter(|word| word.len() <= "parquets".len())?;
    find(word).or_else(|| find(word.strip_suffix('s').filter(|stem| stem.len() > 2)?))
}
