//! The regret bounds: Theorem 8, and the supplement's Theorem 4.

use super::run::{Form, NOTATION, Run, Smallness, runs};
use crate::check::{Cases, Chance, Claim, Control, Test};

const LONGEST: u64 = 20_000;

/// "With probability 1 − δ, the regret is at most `bound`."
fn regret_within(
    cases: Cases<Run>,
    form: Form,
    bound: impl Fn(&Run) -> f64 + Send + Sync + 'static,
) -> Test {
    let trial = move |run: &Run, key| run.play(form)?.within(bound(run), key);
    cases.chance(Chance::of_exceeding(|run: &Run| Ok(run.delta), trial).pilot_trials(1))
}

/// `√(8(T − 1)·β_{T−1}·d)/(1 − ρ)`: the printed bounds' main term, without its logarithm.
fn printed_root(run: &Run, form: Form) -> f64 {
    let rounds = run.horizon - 1;
    (8.0 * rounds as f64 * run.beta(form, rounds) * run.dimension(form)).sqrt() / (1.0 - run.rho)
}

fn corrected(cases: Cases<Run>, form: Form) -> Test {
    regret_within(cases.breadth(0.4), form, move |run| run.corrected(form).regret(run.rho))
}

pub(super) fn claims() -> Vec<Claim> {
    let corrected_formula = (
        "R_T ≤ F·(1 + γ/log 2) + √(8T·β_T·γ)/(1 − ρ), with γ = d·L_T",
        r"R_T \le F\Big(1+\frac{\gamma}{\log 2}\Big) + \frac{\sqrt{8T\beta_T\gamma}}{1-\rho},\quad \gamma = dL_T",
    );
    let weak = |smallness| runs(Form::Weak, smallness, LONGEST);
    let offset_at_most_range = |run: &Run| run.sample.at_most(run.offset().abs(), run.range);
    vec![
        Claim::new(
            "liu.regret",
            "With probability 1 − δ, LinUCB's regret under gap-adjusted misspecification is at \
             most F plus a term of order σ·d·√T.",
            regret_within(runs(Form::Strong, Smallness::Printed, LONGEST), Form::Strong, |run| {
                run.range + printed_root(run, Form::Strong) * run.log_term(Form::Strong, run.horizon).sqrt()
            }),
        )
        .source("Liu, Theorem 8")
        .formula(
            "R_T ≤ F + √(8(T − 1)·β_{T−1}·d·L_T)/(1 − ρ)",
            r"R_T \le F + \frac{\sqrt{8(T-1)\beta_{T-1}\, d L_T}}{1-\rho}",
        )
        .method(NOTATION)
        .corrected_by("liu.regret.corrected")
        .control(Control::tightening(0.5)),
        Claim::new(
            "liu.regret.corrected",
            "If ρ is also small beside σ/F, the bound holds with a start-up cost added.",
            corrected(runs(Form::Strong, Smallness::Corrected, LONGEST), Form::Strong),
        )
        .source("Liu, Theorem 8, corrected")
        .formula(corrected_formula.0, corrected_formula.1)
        .control(Control::dropping("small-rho")),
        Claim::new(
            "liu.weak-regret",
            "With probability 1 − δ, LinUCBw's regret under weak gap-adjusted misspecification is \
             at most F + c* plus a term of order σ·d·√T.",
            regret_within(
                weak(Smallness::Printed)
                    .premise("offset", "0 ≤ c* ≤ F", move |run| run.offset() >= 0.0 && offset_at_most_range(run)),
                Form::Weak,
                |run| {
                    let log = run.log_term(Form::Weak, run.horizon);
                    run.range + run.offset() + printed_root(run, Form::Weak) * log.max(log.sqrt())
                },
            ),
        )
        .source("Liu, supplement, Theorem 4")
        .formula(
            "R_T ≤ F + c* + √(8(T − 1)·β_{T−1}·(d + 1))·max(L'_T, √L'_T)/(1 − ρ)",
            r"R_T \le F + c^* + \frac{\sqrt{8(T-1)\beta_{T-1}(d+1)}}{1-\rho}\,\max\big(L'_T, \sqrt{L'_T}\big)",
        )
        .method(
            "The logarithm may stand inside the root or outside it. This takes the larger bound, \
             so one witness refutes both readings, and it keeps the offset c* from being negative.",
        )
        .corrected_by("liu.weak-regret.corrected")
        .control(Control::tightening(0.5)),
        Claim::new(
            "liu.weak-regret.literal",
            "The same with the logarithm outside the root, and an offset that may be negative.",
            regret_within(
                weak(Smallness::Printed).premise("offset", "|c*| ≤ F", offset_at_most_range),
                Form::Weak,
                |run| run.range + run.offset() + printed_root(run, Form::Weak) * run.log_term(Form::Weak, run.horizon),
            ),
        )
        .source("Liu, supplement, Theorem 4")
        .formula(
            "R_T ≤ F + c* + √(8(T − 1)·β_{T−1}·(d + 1))·L'_T/(1 − ρ)",
            r"R_T \le F + c^* + \frac{\sqrt{8(T-1)\beta_{T-1}(d+1)}}{1-\rho}\; L'_T",
        )
        .corrected_by("liu.weak-regret.corrected")
        .control(Control::tightening(0.5)),
        Claim::new(
            "liu.weak-regret.corrected",
            "The corrected Theorem 8 holds for LinUCB on the features [x, 1], with d + 1 for d, \
             C_b² + 1 for C_b² and C_w² + F² for C_w². That is the policy linucb-w-corrected.",
            corrected(
                runs(Form::WeakCorrected, Smallness::Corrected, LONGEST).premise("offset", "|c*| ≤ F", offset_at_most_range),
                Form::WeakCorrected,
            ),
        )
        .source("Liu, supplement, Theorem 4, corrected")
        .formula(corrected_formula.0, corrected_formula.1)
        .control(Control::dropping("small-rho")),
    ]
}
