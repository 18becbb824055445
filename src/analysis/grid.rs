//! `table`: a rule's values, laid out by inputs.

use crate::interpreter::Machine;
use crate::limits;
use crate::model::{DefId, InputId, InputValue, Program, Scalar, Situation};

/// An input to lay out by, and the values of it to show.
pub type Axis = (InputId, Vec<InputValue>);

pub struct Grid {
    pub rule: DefId,
    pub row_inputs: Vec<InputId>,
    pub column_input: Option<InputId>,
    /// Without a column input there is one column, with no value.
    pub columns: Vec<Option<InputValue>>,
    pub rows: Vec<Row>,
    /// A cell that has no value, for when none has or a rule is at fault.
    pub refusal: Option<(Scalar, Situation)>,
}

pub struct Row {
    pub situation: Situation,
    pub cells: Vec<Scalar>,
}

/// Rows in which every cell is impossible are left out. `None` past the limit on cells.
pub fn grid(
    program: &Program,
    rule: DefId,
    base: &Situation,
    rows: &[Axis],
    column: Option<&Axis>,
) -> Option<Grid> {
    let columns: Vec<Option<InputValue>> =
        column.map_or(vec![None], |(_, values)| values.iter().cloned().map(Some).collect());
    let count =
        rows.iter().try_fold(1_usize, |count, (_, values)| count.checked_mul(values.len()))?;
    if count.checked_mul(columns.len())? > limits::TABLE_CELLS {
        return None;
    }
    let mut grid = Grid {
        rule,
        row_inputs: rows.iter().map(|(input, _)| *input).collect(),
        column_input: column.map(|(input, _)| *input),
        columns,
        rows: Vec::new(),
        refusal: None,
    };
    let mut machine = Machine::plain(program);
    for mut number in 0..count {
        let mut situation = base.clone();
        for (input, values) in rows.iter().rev() {
            situation.set(program, *input, &values[number % values.len()]);
            number /= values.len();
        }
        let mut cells = Vec::new();
        for column in 0..grid.columns.len() {
            let situation = grid.situation(program, &situation, column);
            let value = machine.evaluate(rule, &situation);
            if value.is_fault()
                && grid
                    .refusal
                    .as_ref()
                    .is_none_or(|(earlier, _)| earlier.is_refusal() && !value.is_refusal())
            {
                grid.refusal = Some((value, situation));
            }
            cells.push(value);
        }
        if !cells.iter().all(|cell| cell.is_refusal()) {
            grid.rows.push(Row { situation, cells });
        }
    }
    Some(grid)
}

impl Grid {
    pub fn situation(&self, program: &Program, row: &Situation, column: usize) -> Situation {
        match self.column_input.zip(self.columns[column].as_ref()) {
            Some((input, value)) => row.with(program, input, value),
            None => row.clone(),
        }
    }
}
