//! Finds the worked example nearest to a request, by BM25.

/// A request, and the command that answers it.
pub type Example<'a> = (&'a str, &'a str);

const SATURATION: f64 = 1.2;
const LENGTH_WEIGHT: f64 = 0.75;
const STOP_WORDS: &str = "a an the of in on to for from with and or is are was be do does i me my it its this that \
    what whats which show please can you all here there";

/// The best example that shares a telling word with the request.
pub fn nearest<'a>(request: &str, pool: &[Example<'a>]) -> Option<Example<'a>> {
    let documents: Vec<_> = pool.iter().map(|(ask, _)| terms(ask)).collect();
    let total = documents.len() as f64;
    let mean_length = documents.iter().map(Vec::len).sum::<usize>() as f64 / total;
    let mut query = terms(request);
    query.sort();
    query.dedup();
    let mut scores = vec![0.0; pool.len()];
    for term in &query {
        let holders = documents.iter().filter(|document| document.contains(term)).count() as f64;
        let rarity = (1.0 + (total - holders + 0.5) / (holders + 0.5)).ln();
        for (score, document) in scores.iter_mut().zip(&documents) {
            let times = document.iter().filter(|word| *word == term).count() as f64;
            let length = 1.0 - LENGTH_WEIGHT + LENGTH_WEIGHT * document.len() as f64 / mean_length;
            *score += rarity * times / (times + SATURATION * length);
        }
    }
    let related = scores.into_iter().zip(pool).filter(|(score, _)| *score > 0.0);
    related.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, &example)| example)
}

/// Stems of the telling words. Of a file's name only the extension says what kind of task this is.
fn terms(text: &str) -> Vec<String> {
    let text = text.to_lowercase().replace(['\'', '’'], "");
    let words = text.split_whitespace().map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
    let words =
        words.filter_map(|word| word.rsplit('.').next()).filter(|word| word.starts_with(char::is_alphabetic));
    words.filter(|word| !STOP_WORDS.split_whitespace().any(|stop| stop == *word)).map(stem).collect()
}

fn stem(word: &str) -> String {
    let shortened =
        ["ing", "ies", "ed", "es", "s", "e", "y"].iter().filter_map(|ending| word.strip_suffix(ending));
    shortened.into_iter().find(|stem| stem.len() > 2).unwrap_or(word).into()
}
