//! Walks the document, and decides what in it is a step.

use std::mem::take;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::prose::{Prose, Sentence};
use super::script::{self, Entry};
use super::sections::Section;
use super::{MAX_STEPS, Programs, Step, TooLong, Work, says};
use crate::journal::StepId;

const OUTPUT: &[&str] = &[
    "output",
    "outputs",
    "should see",
    "will see",
    "look like",
    "looks like",
    "prints",
    "response",
    "result",
];
const FORMATTING: &[&str] =
    &["<br", "<kbd>", "<b>", "<i>", "<em>", "<strong>", "<sup>", "<sub>", "<a ", "<img "];

pub fn read(text: &str, programs: Programs) -> Result<(Vec<Step>, Vec<Section>), TooLong> {
    let options = Options::ENABLE_TASKLISTS
        | Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_HEADING_ATTRIBUTES
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let breaks: Vec<_> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    let mut reader = Reader { programs, state: State::default() };
    for (event, range) in Parser::new_ext(text, options).into_offset_iter() {
        reader.event(event, 1 + breaks.partition_point(|&at| at < range.start));
        if reader.state.steps.len() > MAX_STEPS {
            return Err(TooLong);
        }
    }
    reader.flush(Next::Nothing);
    Ok((reader.state.steps, reader.state.sections))
}

struct Reader<'a> {
    programs: Programs<'a>,
    state: State,
}

#[derive(Default)]
struct State {
    steps: Vec<Step>,
    sections: Vec<Section>,
    /// The lists, items and quotations that are open, outermost first.
    scopes: Vec<Scope>,
    /// The paragraph that waits to see what follows it.
    prose: Prose,
    /// Where that paragraph, or the open block, begins.
    line: usize,
    block: Option<Block>,
    /// How many tables, pictures and struck passages are open. Nothing in them is a step.
    muted: usize,
    /// A link within the page is open. An item that holds nothing else belongs to a table of contents.
    in_anchor: bool,
}

#[derive(Clone, Default)]
struct Scope {
    is_item: bool,
    is_conditional: bool,
    is_ticked: bool,
    /// The words that introduce what is in it.
    caption: String,
    /// An item's first paragraph with its line, and how many steps came before it.
    opening: Option<(String, usize, usize)>,
}

struct Block {
    language: String,
    lead: Sentence,
    text: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Next {
    Block,
    List,
    Paragraph,
    Nothing,
}

impl Reader<'_> {
    fn event(&mut self, event: Event, line: usize) {
        let state = &mut self.state;
        if state.prose.is_empty() && state.block.is_none() {
            state.line = line;
        }
        match event {
            Event::Start(Tag::Table(_) | Tag::Image { .. } | Tag::Strikethrough | Tag::MetadataBlock(_)) => {
                state.muted += 1;
            }
            Event::End(TagEnd::Table | TagEnd::Image | TagEnd::Strikethrough | TagEnd::MetadataBlock(_)) => {
                state.muted -= 1;
            }
            _ if state.muted > 0 => {}
            Event::Start(tag) => self.start(tag, line),
            Event::End(tag) => self.end(tag),
            Event::Text(text) => match &mut state.block {
                Some(block) => block.text += &text,
                None => state.prose.text(&text, state.in_anchor),
            },
            // `<new tag>` is HTML to Markdown, and a placeholder to its author.
            Event::InlineHtml(tag)
                if !["</", "<!"].iter().chain(FORMATTING).any(|sign| tag.starts_with(sign)) =>
            {
                state.prose.text(&tag, false);
            }
            Event::Code(code) => state.prose.code(&code, state.in_anchor),
            Event::SoftBreak | Event::HardBreak => state.prose.text(" ", true),
            Event::TaskListMarker(true) => {
                state.scopes.last_mut().into_iter().for_each(|item| item.is_ticked = true)
            }
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag, line: usize) {
        match tag {
            Tag::Paragraph => drop(self.flush(Next::Paragraph)),
            Tag::Heading { .. } => drop(self.flush(Next::Nothing)),
            Tag::Link { dest_url, .. } => self.state.in_anchor = dest_url.starts_with('#'),
            Tag::CodeBlock(kind) => {
                let lead = self.flush(Next::Block);
                let (language, fence) = match kind {
                    CodeBlockKind::Fenced(info) => (info.to_lowercase(), 1),
                    CodeBlockKind::Indented => (String::new(), 0),
                };
                self.state.block = Some(Block { language, lead, text: String::new() });
                self.state.line = line + fence;
            }
            Tag::List(_) => {
                let lead = self.flush(Next::List);
                let outer = self.scope();
                let is_conditional = outer.is_conditional || lead.qualifies_what_follows();
                self.state.scopes.push(Scope { is_conditional, caption: lead.plain(), ..outer });
            }
            Tag::Item => self.state.scopes.push(Scope { is_item: true, ..self.scope() }),
            // An aside is no part of the procedure, unless its reader says so.
            Tag::BlockQuote(_) => {
                self.flush(Next::Nothing);
                self.state.scopes.push(Scope { is_item: false, is_conditional: true, ..self.scope() });
            }
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Link => self.state.in_anchor = false,
            TagEnd::Heading(level) => {
                let title = take(&mut self.state.prose).plain().replace('`', "");
                self.state.sections.push(Section { title, level: level as u8, offers_choice: false });
            }
            TagEnd::CodeBlock => self.state.block.take().into_iter().for_each(|block| self.block(&block)),
            TagEnd::Item | TagEnd::List(_) | TagEnd::BlockQuote(_) => {
                self.flush(Next::Nothing);
                // What looked like a label was all that the item had to say.
                if let Some((text, line, before)) =
                    self.state.scopes.last_mut().and_then(|item| item.opening.take())
                    && before == self.state.steps.len()
                {
                    self.add(Work::Manual(text), "", false, line);
                }
                self.state.scopes.pop();
            }
            _ => {}
        }
    }

    /// What an inner scope inherits.
    fn scope(&self) -> Scope {
        let inherited = |scope: &Scope| Scope { opening: None, caption: scope.caption.clone(), ..*scope };
        self.state.scopes.last().map(inherited).unwrap_or_default()
    }

    /// Makes steps of the waiting paragraph, and gives the sentence that introduces what comes next.
    fn flush(&mut self, next: Next) -> Sentence {
        let prose = take(&mut self.state.prose);
        if !prose.has_own_words() {
            return Sentence::default();
        }
        let (text, line, count) = (prose.plain(), self.state.line, self.state.steps.len());
        let item = self.state.scopes.last_mut().filter(|scope| scope.is_item);
        let is_listed = item.is_some();
        let is_opening = item.as_ref().is_some_and(|item| item.opening.is_none());
        if let Some(item) = item.filter(|_| is_opening) {
            item.opening = Some((text.clone(), line, count));
        }
        if let Some(section) = self.state.sections.last_mut().filter(|_| !is_listed) {
            section.offers_choice |= next != Next::List && Section::is_offer(&text);
        }
        let mut sentences = prose.sentences();
        let is_conditional = sentences.first().is_some_and(Sentence::is_conditional);
        let is_label = is_opening && next != Next::Nothing && prose.is_label();
        let leads = next == Next::Block || (next == Next::List && (text.ends_with(':') || !is_listed));
        let has_work = |sentence: &Sentence| !sentence.commands(is_listed, self.programs).is_empty();
        let has_commands = sentences.iter().any(has_work);
        let lead = sentences.pop_if(|last| (leads || is_label) && !has_work(last));
        if is_opening && lead.is_none() && !has_commands {
            self.add(Work::English(text), "", prose.is_conditional(), line);
        } else {
            self.sentences(&sentences, is_listed, line);
        }
        // "If it fails, do this. Then:" holds for the rest of its item.
        if let Some(item) = self.state.scopes.last_mut().filter(|_| is_opening) {
            item.is_conditional |= is_conditional;
        }
        lead.unwrap_or_default().after(is_conditional)
    }

    /// Commands become steps, and so does the work that an item describes between them.
    fn sentences(&mut self, sentences: &[Sentence], is_listed: bool, line: usize) {
        let (mut chores, mut is_conditional) = (Vec::new(), false);
        for sentence in sentences {
            is_conditional |= sentence.is_conditional();
            let commands = sentence.commands(is_listed, self.programs);
            let (before, after) = sentence.chores(&commands);
            chores.extend(before.filter(|_| is_listed));
            if !commands.is_empty() {
                self.chores(&mut chores, line);
            }
            let caption = if sentence.is_bare() { String::new() } else { sentence.plain() };
            for span in commands {
                self.add(Work::Command(span.command), &caption, is_conditional || span.is_doubtful, line);
            }
            chores.extend(after.filter(|_| is_listed));
        }
        self.chores(&mut chores, line);
    }

    fn chores(&mut self, chores: &mut Vec<String>, line: usize) {
        if !chores.is_empty() {
            self.add(Work::Manual(take(chores).join(" ")), "", false, line);
        }
    }

    fn block(&mut self, Block { language, lead, text }: &Block) {
        let (caption, first) = (lead.plain(), self.state.line);
        let is_output = says(&caption, OUTPUT) && !says(&caption, &["run", "execute"]);
        match script::read(language, text, is_output, self.programs) {
            Some(entries) => {
                let is_qualified = lead.qualifies_what_follows();
                for Entry { work, comment, offset } in entries.into_iter().take(MAX_STEPS + 1) {
                    let is_conditional = is_qualified || Sentence::of(&comment).is_conditional();
                    let caption = if comment.is_empty() { &caption } else { &comment };
                    self.add(work, caption, is_conditional, first + offset);
                }
            }
            None if is_output || text.trim().is_empty() => {}
            None => self.add(Work::Manual(format!("{caption}\n{text}").trim().into()), "", false, first),
        }
    }

    fn add(&mut self, work: Work, caption: &str, is_conditional: bool, line: usize) {
        let is_reading = self.state.sections.last().is_some_and(Section::is_further_reading);
        if self.state.steps.len() > MAX_STEPS || (is_reading && !matches!(work, Work::Command(_))) {
            return;
        }
        let scope = self.scope();
        self.state.steps.push(Step {
            id: StepId::default(),
            work,
            caption: if caption.is_empty() { scope.caption } else { caption.into() },
            line,
            section: self.state.sections.len().checked_sub(1),
            is_conditional: is_conditional || scope.is_conditional,
            is_ticked: scope.is_ticked,
        });
    }
}
