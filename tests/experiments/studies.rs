use banditcheck::experiments::{self, Experiment, Setup};
use banditcheck::report::View;

#[test]
fn the_figures_at_a_small_size_are_pinned() {
    let result =
        experiments::reproduce(&experiments::builtin(), &Setup::new().quick(true)).unwrap();
    insta::assert_snapshot!(result.page().text());
}

#[test]
fn the_least_rho_of_the_simulated_function_is_three_fifths() {
    let result = experiments::reproduce(&[Experiment::LiuSimulation], &Setup::new().quick(true));
    let figures = &result.unwrap().experiments[0].figures;
    assert_eq!((figures[0].ours, figures[1].ours), (0.6, 0.8));
}

#[test]
fn residuals_on_a_file_are_those_of_least_squares() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rows.csv");
    // The best slope is 1/2, and the second column repeats the first.
    std::fs::write(&path, "x,y,mean\n1,2,2\n2,4,1\n3,6,1\n").unwrap();
    let setup = Setup::new().quick(true).data(path);
    let result = experiments::reproduce(&[Experiment::GhoshRanking], &setup).unwrap();
    for (figure, expected) in
        result.experiments[0].figures.iter().zip([1.0, 4.0 / 3.0, 2.0 / 3.0, 1.5])
    {
        assert!((figure.ours - expected).abs() < 1e-12, "{figure:?}");
    }
}
